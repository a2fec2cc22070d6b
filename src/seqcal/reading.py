"""A batch's decoded strings, with the model's output behind them."""

from dataclasses import dataclass
from functools import cached_property

import torch

from seqcal.metrics.samples import Floats
from seqcal.models.outputs import FrameOutput, Output, StepOutput
from seqcal.models.strings import to_width
from seqcal.recipe.files import Arrays
from seqcal.scores import CtcFrames, DecoderSteps
from seqcal.scores.evidence import Kind, Temperatures, step_temperatures
from seqcal.text import Alphabet


@dataclass(frozen=True)
class Reading:
    """The pipeline's `Evidence`."""

    output: Output
    strings: torch.Tensor
    alphabet: Alphabet
    end_token: bool
    ngrams: Arrays | None = None
    """Of the model's training labels, where its folder has them."""

    @property
    def kind(self) -> Kind:
        return "steps" if isinstance(self.output, StepOutput) else "frames"

    @property
    def texts(self) -> list[str]:
        return [self.alphabet.decode(tokens) for tokens in self.strings.tolist()]

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        first, *more = step_temperatures(temperature)
        if more:
            return self._on_host.log_confidence(temperature)
        # The usual case leaves the logits on their device.
        tempered = self.output.tempered(first)
        return tempered.log_confidence(self.strings, self.end_token).cpu().numpy()

    def features(self) -> dict[str, Floats]:
        return self._on_host.features()

    @cached_property
    def _on_host(self) -> CtcFrames | DecoderSteps:
        output = self.output
        if isinstance(output, FrameOutput):
            lengths = output.lengths
            return CtcFrames(output.logits, lengths=lengths, tokens=self.strings, scale="logit")
        tokens = to_width(self.strings, output.logits.shape[1])
        return DecoderSteps(
            output.logits, end=0, tokens=tokens, count_end=self.end_token, scale="logit"
        )
