"""The base of every recogniser."""

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray
from torch import Tensor, nn

from seqcal.models.outputs import Output

Preprocess = Callable[[Sequence[bytes]], NDArray[Any]]


class Recognizer(nn.Module):
    """A subclass is built as `Model(classes, max_length, **options)`."""

    def __init__(self, preprocess: Preprocess, encoder: nn.Module, head: nn.Module) -> None:
        super().__init__()
        self.preprocess = preprocess
        self.encoder = encoder
        self.head = head

    def forward(self, inputs: Tensor, labels: Tensor | None = None) -> Output:
        return self.head(self.encoder(inputs), labels)
