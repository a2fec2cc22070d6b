"""What the signs say."""

import string
from functools import cache
from itertools import accumulate
from random import Random

VOCABULARY_SIZE = 50_000
# Signs use function words less than prose does, so real frequencies are flattened.
FREQUENCY_EXPONENT = 0.6
LONGEST_WORD = 16
NUMBER_PATTERNS = (
    "# ## ## ### #### ##### ###### 19## 20## ##% $## $#.## ###-#### #@ ##@@ @## @@####"
)


def draw_text(random: Random) -> str:
    kind = random.random()
    if kind < 0.08:
        text = _number(random)
    elif kind < 0.14:  # acronyms and codes, which keep a model from leaning on its vocabulary
        text = "".join(random.choices(string.ascii_lowercase, k=random.randint(1, 7)))
    elif kind < 0.22:  # the made-up names of shops and brands
        text = _word(random)[: random.randint(2, 6)] + _word(random)[-random.randint(1, 5) :]
    else:
        text = _word(random)
    text = random.choices([str.upper, str.capitalize, str.lower], [5, 3, 2])[0](text)
    return _punctuate(text, random) if random.random() < 0.06 else text


@cache
def _vocabulary() -> tuple[list[str], list[float]]:
    from wordfreq import get_frequency_dict  # slow to import, and planning a run never needs it

    frequencies = get_frequency_dict("en")  # most frequent first
    words = [w for w in frequencies if w.isascii() and w.isalpha() and len(w) <= LONGEST_WORD]
    words = words[:VOCABULARY_SIZE]
    return words, list(accumulate(frequencies[word] ** FREQUENCY_EXPONENT for word in words))


def _word(random: Random) -> str:
    words, cumulative_weights = _vocabulary()
    return random.choices(words, cum_weights=cumulative_weights)[0]


def _number(random: Random) -> str:
    choices = {"#": string.digits, "@": string.ascii_lowercase}
    pattern = random.choice(NUMBER_PATTERNS.split())
    return "".join(random.choice(choices.get(mark, mark)) for mark in pattern)


def _punctuate(text: str, random: Random) -> str:
    cut = random.randint(1, len(text))
    inside = text[:cut] + random.choice("-.'&/") + text[cut:]
    return random.choice([text + random.choice(".,:!?"), text + "'s", f"({text})", inside])
