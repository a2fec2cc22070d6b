"""How a file's confidences were read, which a calibration remembers."""

from dataclasses import dataclass
from typing import Any, Self

from seqcal.errors import InputError
from seqcal.readers.request import Request
from seqcal.readers.tables import TABLES

TABLE = "table"
OPTIONS = ("unit", "score", "scale", "confidence", "combine", "page_temperature")


@dataclass(frozen=True)
class Origin:
    """The format, and those of `OPTIONS` that were given. `unit` is there even by default."""

    format: str
    unit: str | None = None
    score: str | None = None
    scale: str | None = None
    confidence: str | None = None
    combine: str | None = None
    page_temperature: tuple[float, ...] = ()
    from_words: bool = False
    """Whether an item's score joins its words', which Whisper writes only on request."""

    @classmethod
    def of(cls, request: Request, file_format: str, *, from_words: bool = False) -> Self:
        return cls(
            _family(file_format),
            request.unit,
            request.score,
            request.scale,
            request.columns.confidence,
            request.combine,
            tuple(request.page_temperature),
            from_words,
        )

    def options(self, file_format: str) -> dict[str, Any]:
        """Those with which to read another file alike. They mean nothing for another format."""
        alike = _family(file_format) == self.format
        return {name: value for name in OPTIONS if alike and (value := getattr(self, name))}

    def check(self, new: "Origin") -> None:
        """A new file may name another column or scale, but not leave them to their defaults."""
        # A table may hold any score, and logits' evidence says for itself what it is.
        if {self.format, new.format}.isdisjoint([TABLE, "npz"]) and str(self) != str(new):
            raise InputError(f"this calibration is for {self}, and was given {new}")
        for name, value in self.options(new.format).items():
            if name in ("scale", "confidence") and not getattr(new, name):
                raise InputError(
                    f"this calibration was fitted with --{name} {value}, and these items were "
                    f"read without. Give their --{name}"
                )

    def __str__(self) -> str:
        unit = f" by --unit {self.unit}" if self.unit else ""
        score = f" with --score {self.score}" if self.score else ""
        return f"{self.format} output{unit}{score}{', from word scores' if self.from_words else ''}"


def _family(file_format: str) -> str:
    return TABLE if file_format in TABLES else file_format
