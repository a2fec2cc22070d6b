"""U2, as in WeNet, by Zhang et al.: one speech encoder, under a CTC head and a decoder."""

from dataclasses import replace
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from seqcal.data.media import MediumName
from seqcal.data.speech.audio import stated_seconds
from seqcal.models.conformer import Conformer, ConformerShape
from seqcal.models.filterbanks import Filterbanks
from seqcal.models.heads import CtcHead
from seqcal.models.outputs import Companion, Output
from seqcal.models.recognizer import Recognizer
from seqcal.models.sizes import Size, shape_of
from seqcal.models.speech_front import Augmentation, SpeechFront
from seqcal.models.transformer import DecoderShape, TransformerHead

SECONDS_A_PLACE = 2
LOSS_SHARES = {"ctc": 0.3, "attention": 0.7}


class Shape(NamedTuple):
    bins: int
    per_utterance: bool
    augmentation: Augmentation
    encoder: ConformerShape
    decoder: DecoderShape


SHAPES: dict[Size, Shape] = {
    "published": Shape(
        bins=80,
        per_utterance=False,
        augmentation=Augmentation(0.1, time_mask=50, frequency_mask=10),
        encoder=ConformerShape(256, 256, heads=4, hidden=2048, layers=12, kernel=15, dropout=0.1),
        decoder=DecoderShape(256, heads=4, hidden=2048, layers=6, dropout=0.1),
    ),
    "reduced": Shape(
        bins=32,
        per_utterance=True,
        augmentation=Augmentation(0.15, time_mask=10, frequency_mask=6),
        encoder=ConformerShape(32, 64, heads=2, hidden=128, layers=3, kernel=15, dropout=0.0),
        decoder=DecoderShape(64, heads=2, hidden=128, layers=1, dropout=0.0),
    ),
}


class U2(Recognizer):
    """Both heads always train. A subclass names the one that is read, and that a method acts on."""

    medium: ClassVar[MediumName] = "audio"
    read_by: ClassVar[str]
    companion: ClassVar[str]

    def __init__(
        self,
        classes: int,
        max_length: int,
        size: Size = "published",
        rate: int = 16_000,
        chunk: int | None = None,
    ) -> None:
        shape = shape_of(size, SHAPES)
        heads = {
            "ctc": CtcHead(shape.encoder.width, classes),
            "attention": TransformerHead(shape.decoder, classes, max_length),
        }
        encoder = Conformer(shape.bins, shape.encoder, chunk)
        super().__init__(Filterbanks(rate, shape.bins), encoder, nn.ModuleDict(heads))
        self.front = SpeechFront(shape.bins, shape.per_utterance, shape.augmentation)

    @property
    def decoder(self) -> nn.Module:
        return self.head.get_submodule(self.read_by)

    def room_for(self, data: bytes) -> float:
        return max(stated_seconds(data) / SECONDS_A_PLACE, 1)

    def encode(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.encoder(*self.front(inputs))

    def forward(self, inputs: Tensor, labels: Tensor | None = None) -> Output:
        frames, lengths = self.encode(inputs)
        output = self.decoder(frames, labels, lengths)
        if labels is None:
            return output
        other = self.head.get_submodule(self.companion)(frames, labels, lengths)
        return replace(output, companion=Companion(other, LOSS_SHARES[self.companion]))


class U2Transformer(U2):
    read_by, companion = "attention", "ctc"


class U2Ctc(U2):
    read_by, companion = "ctc", "attention"
