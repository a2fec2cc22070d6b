"""A batch's decoded strings, with the model's output behind them."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from seqcal.models.outputs import Output
from seqcal.text import Alphabet


@dataclass(frozen=True)
class Reading:
    output: Output
    strings: torch.Tensor
    alphabet: Alphabet
    end_token: bool

    @property
    def texts(self) -> list[str]:
        return [self.alphabet.decode(tokens) for tokens in self.strings.tolist()]

    def log_confidence(self, temperature: float = 1.0) -> NDArray[np.float64]:
        tempered = self.output.tempered(temperature)
        return tempered.log_confidence(self.strings, self.end_token).cpu().numpy()
