"""Which items count as one, where the user doesn't say."""

from seqcal.readers.categories import FEWEST_GROUPS
from seqcal.readers.predictions import Predictions


def group_by_default(found: Predictions, category: str) -> None:
    """Group by a category whose items may err together, or else note why not."""
    count = len(found.categories[category].names)
    if found.group or count == len(found):
        return
    if count >= FEWEST_GROUPS:
        found.group = category
    elif found.correct is not None:
        found.notes.append(
            f"fewer than {FEWEST_GROUPS} values of {category!r} are too few to resample. "
            "Intervals take the items as independent, and may be too narrow"
        )
