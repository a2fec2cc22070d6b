"""What happens to filterbanks before an encoder's layers: normalising, and in training, masking."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqcal.models.strings import within

MASKS = 2
FEWEST_FRAMES = 7  # what two strided convolutions need for one


class Augmentation(NamedTuple):
    stretch: float
    """The most by which tempo and pitch change, as a share."""
    time_mask: int
    frequency_mask: int
    """The widest masks, in frames and bins."""


class SpeechFront(nn.Module):
    """Gives each bin the mean 0 and the variance 1 that it has over the training data.

    `per_utterance` first takes off each utterance's own mean, and with it most of its microphone.
    """

    def __init__(self, bins: int, per_utterance: bool, augmentation: Augmentation) -> None:
        super().__init__()
        self.per_utterance, self.augmentation = per_utterance, augmentation
        self.normalise = nn.BatchNorm1d(bins, affine=False, momentum=None)

    def forward(self, energies: Tensor) -> tuple[Tensor, Tensor]:
        """From features padded with NaN to features padded with 0, and their lengths."""
        present = ~energies[..., 0].isnan()
        if self.per_utterance:
            energies = energies - energies.nanmean(1, keepdim=True)
        norm = self.normalise
        if self.training:
            norm(energies[present])  # only to update the statistics, which all batches then share
        features = functional.batch_norm(energies.mT, norm.running_mean, norm.running_var).mT
        features, lengths = features.nan_to_num(0), present.sum(1)
        return self._augmented(features, lengths) if self.training else (features, lengths)

    def _augmented(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """SpecAugment (Park et al.), with a change of tempo and pitch as its warp."""
        stretch, time_mask, frequency_mask = self.augmentation
        samples, frames, bins = features.shape
        tempo, pitch = 1 + stretch * (2 * torch.rand(2, samples, device=features.device) - 1)
        lengths = (lengths / tempo).long().clamp(min=FEWEST_FRAMES)
        features = _resampled(features, tempo, int(lengths.max()))
        features = _resampled(features.mT, pitch, bins).mT

        frames, all_bins = features.shape[1], torch.full_like(lengths, bins)
        kept_frames = _unmasked(lengths, frames, time_mask) & within(lengths, frames)
        kept_bins = _unmasked(all_bins, bins, frequency_mask)
        return features * (kept_frames[:, :, None] & kept_bins[:, None, :]), lengths


def _resampled(features: Tensor, steps: Tensor, count: int) -> Tensor:
    """`count` rows of each sample, `steps` apart, interpolated linearly."""
    last = features.shape[1] - 1
    places = (torch.arange(count, device=steps.device) * steps[:, None]).clamp(max=last)
    rows, firsts = (
        features.flatten(0, 1),
        torch.arange(len(steps), device=steps.device) * (last + 1),
    )
    below, above = (
        functional.embedding(firsts[:, None] + at.long(), rows) for at in (places, places.ceil())
    )
    return below.lerp_(above, places.frac()[..., None])


def _unmasked(lengths: Tensor, size: int, widest: int) -> Tensor:
    starts, widths = torch.rand(2, len(lengths), MASKS, 1, device=lengths.device)
    offsets = torch.arange(size, device=lengths.device) - starts * lengths[:, None, None]
    return ~((offsets >= 0) & (offsets < widths * widest)).any(1)
