"""`learned`, over signs that take a model's own training labels. See docs/recommended.md."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, cast

from seqcal.calibrators.learned import Learned
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence

if TYPE_CHECKING:
    from seqcal.reading import Reading


class Recommended(Learned):
    penalty: ClassVar[float] = 1.0
    """These signs are known to matter, so their curves may be steeper than any feature's."""

    @classmethod
    def refusal(cls, evidence: Evidence) -> str | None:
        if getattr(evidence, "ngrams", None):
            return None
        return (
            "needs a model's training labels, so only the pipeline can fit it; "
            "leave the choice to seqcal, or use learned with features of your own"
        )

    @classmethod
    def degradation(cls, medium: str) -> Callable[[bytes], bytes] | None:
        from seqcal.recipe.copies import compressed  # slow to import

        return compressed if medium == "image" else None

    @classmethod
    def features_of(cls, batch: Evidence) -> dict[str, Floats]:
        from seqcal.recipe.signs import signs  # needs torch, which choosing a calibrator does not

        return signs(cast("Reading", batch))
