"""Five signs that a reading is right, beside its own probability."""

import numpy as np
from torch import Tensor

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats
from seqcal.models.strings import to_width
from seqcal.reading import Reading
from seqcal.recipe.files import NGRAMS_FILE
from seqcal.recipe.ngrams import Ngrams
from seqcal.recipe.rivals import BOUND, near_paths

LANGUAGE_WEIGHT = 0.5
"""Under 1, since the model has learnt some of the language itself."""


def signs(reading: Reading) -> dict[str, Floats]:
    return _of_text(reading) | _of_logits(reading)


def _of_text(reading: Reading) -> dict[str, Floats]:
    if reading.ngrams is None:
        raise InputError(f"the model's folder lacks {NGRAMS_FILE}, which 'recommended' needs")
    near, odds = near_paths(reading.output, reading.strings)
    own = to_width(reading.strings, near.shape[2])[:, None]
    strings = np.concatenate([own.cpu().numpy(), near.cpu().numpy()], 1)
    language = Ngrams(**reading.ngrams).log_probability(strings, reading.alphabet.classes)
    steps = np.count_nonzero(strings[:, 0], 1) + 1

    weights = odds.double().cpu().numpy() + LANGUAGE_WEIGHT * language[:, 1:]
    agrees = (strings[:, 1:] == strings[:, :1]).all(2)
    support, opposition = (
        np.logaddexp.reduce(weights, 1, where=side, initial=-np.inf) for side in (agrees, ~agrees)
    )
    return {
        "fluency": language[:, 0] / steps,
        "lead": (support - opposition).clip(-BOUND, BOUND),
        "log_length": np.log(steps),
    }


def _of_logits(reading: Reading) -> dict[str, Floats]:
    """A model that sees little may still be sure of the best class, but its logits go flat."""
    present = reading.output.supervised(reading.strings)[..., None]

    def over_positions(values: Tensor) -> Tensor:
        totals = values.where(present, 0).sum(1, keepdim=True)
        return totals / present.sum(1, keepdim=True).clamp(min=1)

    scores = reading.output.log_softmax.clamp(min=-BOUND)
    level = scores.mean(2, keepdim=True)
    centred = scores - level
    distances = (centred - over_positions(centred)).norm(dim=2, keepdim=True)
    found = {"sharpness": over_positions(-level), "variety": over_positions(distances)}
    return {name: each.flatten().double().cpu().numpy() for name, each in found.items()}
