"""Scores a model's strings again, with its dropout active and with its other seeds."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from seqcal.calibrators.decoding import Decoding
from seqcal.inference import Reader, Scored
from seqcal.metrics.samples import Floats
from seqcal.models.outputs import FrameOutput, Output
from seqcal.models.recognizer import Recognizer
from seqcal.models.strings import to_width
from seqcal.reading import Reading
from seqcal.uncertainty import CtcEnsemble, DecoderEnsemble

SCORES = ("mean_probability", "entropy", "mutual_information")
DROPOUT_LAYERS = (
    *(nn.Dropout, nn.Dropout1d, nn.Dropout2d, nn.Dropout3d),
    *(nn.AlphaDropout, nn.FeatureAlphaDropout),
)
MOST_LOGITS = 2**25
TYPICAL_POSITIONS = 64


class Committee(Reader):
    """The first of `folders` decodes, and its dropout is sampled. All of them are the ensemble."""

    def __init__(
        self, folders: Sequence[Path], passes: int, device: str, decoding: Decoding
    ) -> None:
        super().__init__(folders[0], device, decoding)
        self._others = [Reader(folder, device).model for folder in folders[1:]]
        self._dropouts = [m for m in self.model.modules() if isinstance(m, DROPOUT_LAYERS)]
        self.members = {"dropout": passes, "ensemble": len(folders)}
        # A batch's logits are held for every member at once.
        per_sample = max(self.members.values()) * self.card.alphabet.classes * TYPICAL_POSITIONS
        self.batch_size = min(self.batch_size, max(MOST_LOGITS // per_sample, 1))

    @torch.inference_mode()
    def refusals(self, files: Iterable[bytes]) -> dict[str, str]:
        """By source, why its members would all agree, which would pass for having no doubt."""
        reasons = {}
        # Tried, since a layer may have a rate of 0, or belong to a head that is not read.
        inputs, reading = next(self._decoded(files))
        first, second = self._sampled(inputs, reading, 2)
        if torch.equal(first.logits, second.logits):
            reasons["dropout"] = "the model has no active dropout"
        if not self._others:
            reasons["ensemble"] = "the method has one seed"
        return reasons

    @torch.inference_mode()
    def judge(self, files: Iterable[bytes], sources: Sequence[str], seed: int) -> Iterator[Scored]:
        """Each batch's plain reading, and its strings' confidences, named SOURCE_SCORE."""
        torch.manual_seed(seed)
        for inputs, reading in self._decoded(files):
            scores: dict[str, Floats] = {}
            for source in sources:
                if source == "dropout":
                    outputs = self._sampled(inputs, reading, self.members[source])
                else:
                    outputs = [reading.output, *(_fed(m, inputs, reading) for m in self._others)]
                pooled = _pooled(outputs, reading)
                scores |= {f"{source}_{name}": pooled.score(name) for name in SCORES}
            yield reading, scores

    def _sampled(self, inputs: Tensor, reading: Reading, passes: int) -> list[Output]:
        """Batch normalisation and augmentation stay as they are in inference."""
        for layer in self._dropouts:
            layer.train()
        outputs = [_fed(self.model, inputs, reading) for _ in range(passes)]
        self.model.eval()
        return outputs


def _fed(model: Recognizer, inputs: Tensor, reading: Reading) -> Output:
    """A decoder is fed the strings that were read. CTC's frames score any string."""
    if isinstance(reading.output, FrameOutput):
        return model(inputs)
    return model(inputs, to_width(reading.strings, reading.output.logits.shape[1]))


def _pooled(outputs: Sequence[Output], reading: Reading) -> CtcEnsemble | DecoderEnsemble:
    logits, plain = torch.stack([output.logits for output in outputs]), reading.output
    if isinstance(plain, FrameOutput):
        return CtcEnsemble(logits, plain.lengths, tokens=reading.strings, scale="logit")
    tokens = to_width(reading.strings, plain.logits.shape[1])
    return DecoderEnsemble(logits, end=0, tokens=tokens, count_end=reading.end_token, scale="logit")
