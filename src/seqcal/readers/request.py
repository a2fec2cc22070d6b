"""What the user asks of a file, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.columns import Columns


@dataclass(frozen=True)
class Request:
    """The arguments of `read_predictions`, which explains them."""

    path: Path
    columns: Columns = field(default_factory=Columns)
    references: Path | None = None
    normalize: bool = False
    scale: str | None = None
    score: str | None = None
    unit: str | None = None
    combine: str | None = None
    page_temperature: Sequence[float] = ()
    min_anls: float | None = None
    categories: Sequence[str] = ()
    features: Sequence[str] = ()
    labelled: bool = True
    keep_texts: bool = False
    distances: bool = False

    def refuse(self, *options: str) -> None:
        """Options that mean nothing for this format are not passed over in silence."""
        given = vars(self) | vars(self.columns)
        for option in options:
            if given[option] or isinstance(given[option], float):  # 0.0 was given too
                flag = "feature" if option == "features" else option.replace("_", "-")
                raise InputError(f"{self.path}: --{flag} does not apply to this format")
