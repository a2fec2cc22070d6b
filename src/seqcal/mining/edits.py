"""Random neighbours of a label: the control that shows what mining adds."""

from collections.abc import Sequence
from random import Random


def random_edit(label: Sequence[int], classes: int, random: Random) -> list[int]:
    """The label with one token replaced, inserted or deleted. It may be the label again."""
    removed, added = random.choice([(1, 1), (0, 1), (1, 0)])
    place = random.randrange(len(label) + 1 - removed)
    new = [random.randrange(1, classes)] * added
    return [*label[:place], *new, *label[place + removed :]]
