"""The base of every recogniser."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from seqcal.data.media import MediumName
from seqcal.models.convolutions import fold_batch_norms
from seqcal.models.outputs import Output

Preprocess = Callable[[Sequence[bytes]], NDArray[Any]]


class Recognizer(nn.Module):
    """A subclass is built as `Model(classes, max_length, **options)`."""

    medium: ClassVar[MediumName] = "image"

    def __init__(self, preprocess: Preprocess, encoder: nn.Module, head: nn.Module) -> None:
        super().__init__()
        self.preprocess = preprocess
        self.encoder = encoder
        self.head = head

    @property
    def decoder(self) -> nn.Module:
        """The head that writes the text."""
        return self.head

    def ready_to_read(self, device: torch.device) -> None:
        """Make the model faster at reading. It can then neither train nor be saved."""
        fold_batch_norms(self.eval())
        self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def room_for(self, data: bytes) -> float:
        """How many places of a batch a file takes."""
        return 1.0

    def encode(self, inputs: Tensor) -> tuple[Tensor, Tensor | None]:
        """[samples, frames, width], and each sample's frames if the rest are padding."""
        return self.encoder(inputs), None

    def forward(self, inputs: Tensor, labels: Tensor | None = None) -> Output:
        frames, lengths = self.encode(inputs)
        return self.decoder(frames, labels, lengths)
