"""The rule by which labels are compared, and the symbols a model can write."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

ENGLISH = "0123456789abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True)
class Alphabet:
    """Symbols are numbered from 1. Token 0 is CTC's blank, attention's end token, and padding."""

    symbols: str = ENGLISH

    @property
    def classes(self) -> int:
        return len(self.symbols) + 1

    @cached_property
    def _tokens(self) -> dict[str, int]:
        return {symbol: token for token, symbol in enumerate(self.symbols, start=1)}

    def normalize(self, text: str) -> str:
        """Keep each symbol of the alphabet; fold the rest by case, accent and width, or drop it."""
        folded = self._kept(unicodedata.normalize("NFC", text))
        return " ".join(filter(None, folded.split(" ")))

    def can_write(self, label: str) -> bool:
        return self._tokens.keys() >= set(label)

    def _kept(self, text: str) -> str:
        return "".join(char if char in self._tokens else self._fold(char) for char in text)

    def _fold(self, char: str) -> str:
        if char.isspace() or unicodedata.category(char) == "Pd":  # a dash parts words too
            return self._in_some_case(" ")
        if char == "\N{RIGHT SINGLE QUOTATION MARK}":
            return self._in_some_case("'")
        if found := self._in_some_case(char):
            return found
        parts = unicodedata.normalize("NFKD", char)
        if parts != char:
            return self._kept(parts)
        return "".join(map(self._in_some_case, char.casefold()))

    def _in_some_case(self, char: str) -> str:
        return next((form for form in (char.lower(), char.upper()) if form in self._tokens), "")

    def encode(self, label: str) -> list[int]:
        return [self._tokens[symbol] for symbol in label]

    def decode(self, tokens: list[int]) -> str:
        return "".join(self.symbols[token - 1] for token in tokens if token)
