"""What must be known to rebuild a model from its weights."""

from typing import Any

from pydantic import PositiveInt

from seqcal.settings import Settings
from seqcal.text import Alphabet


class Card(Settings):
    use: str
    """The model's name in the catalog, or `module:object`."""
    options: dict[str, Any]
    symbols: str
    max_length: PositiveInt

    @property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.symbols)
