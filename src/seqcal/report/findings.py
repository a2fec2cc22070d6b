"""What the numbers allow us to say. Only a paired interval that excludes 0 shows a difference."""

from dataclasses import dataclass

from seqcal.errors import InputError
from seqcal.report.study import Model


@dataclass(frozen=True)
class Finding:
    """How a model's methods rank by ECE on the clean pool, uncalibrated.

    Lists are in order of ECE, lowest first.
    """

    better: list[str]  # than the control
    worse: list[str]
    challenger: str | None  # the best case against the control; None if the control is alone
    peers: list[str]  # methods, the control aside, that are within noise of the challenger
    winner: str | None  # lower than every other method


def find(model: Model) -> Finding:
    def side(method: str, against: str) -> int:
        difference = model.difference("ece", method, against)
        return difference.side_of(0) if difference else 0

    ranked = sorted(model.methods, key=lambda method: _ece(model, method))
    rivals = [method for method in ranked if method != model.control]
    if not rivals:
        return Finding(better=[], worse=[], challenger=None, peers=[], winner=None)
    better = [method for method in rivals if side(method, model.control) < 0]
    challenger = (better or rivals)[0]
    lowest, *others = ranked
    return Finding(
        better=better,
        worse=[method for method in rivals if side(method, model.control) > 0],
        challenger=challenger,
        peers=[
            method for method in rivals if method != challenger and not side(challenger, method)
        ],
        winner=lowest if all(side(lowest, other) < 0 for other in others) else None,
    )


def _ece(model: Model, method: str) -> float:
    ece = model.scores(method)["ece"]
    if ece is None:
        raise InputError(f"{model.summary.path}: {method} of {model.title} has no clean pooled ECE")
    return ece.value
