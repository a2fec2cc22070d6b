"""The peers' metrics. Each task imports its own library, so that no worker loads them all."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.row import Run

BINS, RESAMPLES = 15, 1000


def relplot_ece(folder: Path) -> Run:
    from relplot.metrics import binnedECE

    confidence, correct = _arrays(folder)
    return lambda: binnedECE(confidence, correct, BINS)


def relplot_smooth_ece(folder: Path) -> Run:
    from relplot import smECE

    confidence, correct = _arrays(folder)
    return lambda: smECE(confidence, correct)


def netcal_ace(folder: Path) -> Run:
    from netcal.metrics import ECE

    confidence, correct = _arrays(folder)
    return lambda: ECE(BINS, equal_intervals=False).measure(confidence, correct)


def torch_uncertainty_ace(folder: Path) -> Run:
    from torch_uncertainty.metrics.classification import AdaptiveCalibrationError

    metric = AdaptiveCalibrationError(task="binary", num_bins=BINS)
    # Its `update` would turn a confidence under a half into that of the other answer.
    metric.confidences, metric.accuracies = ([each.float()] for each in _tensors(folder))
    return _uncached(metric)


def torch_uncertainty_aurc(folder: Path) -> Run:
    from torch_uncertainty.metrics.classification import AURC

    metric, (confidence, correct) = AURC(), _tensors(folder)
    metric.scores, metric.errors = [confidence], [(~correct).float()]  # for the same reason
    return _uncached(metric)


def torchmetrics_auroc(folder: Path) -> Run:
    from torchmetrics.functional.classification import binary_auroc

    confidence, correct = _tensors(folder)
    target = correct.long()
    return lambda: binary_auroc(confidence, target)


def mapie_aurc(folder: Path) -> Run:
    from mapie.metrics.uncertainty import auarc

    confidence, correct = _arrays(folder)
    return lambda: 1 - auarc(correct, confidence)


def relplot_ece_interval(folder: Path) -> Run:
    from relplot.metrics import binnedECE

    return _bootstrapped(folder, lambda confidence, correct: binnedECE(confidence, correct, BINS))


def mapie_aurc_interval(folder: Path) -> Run:
    from mapie.metrics.uncertainty import auarc

    return _bootstrapped(folder, lambda confidence, correct: 1 - auarc(correct, confidence))


def scikit_learn_temperature(folder: Path) -> Run:
    # The public CalibratedClassifierCV wraps this, and needs a fitted estimator.
    from sklearn.calibration import _TemperatureScaling

    logits, labels = _arrays(folder)
    return lambda: 1 / _TemperatureScaling().fit(logits, labels).beta_


def _bootstrapped(folder: Path, statistic: Callable[..., float]) -> Run:
    from scipy.stats import bootstrap

    samples = _arrays(folder)
    settings = dict(n_resamples=RESAMPLES, paired=True, batch=1, method="percentile", rng=0)
    return lambda: bootstrap(samples, statistic, **settings).confidence_interval


def _uncached(metric: Any) -> Run:
    metric.compute_with_cache, metric._update_count = False, 1
    return metric.compute


def _arrays(folder: Path) -> list[Any]:
    return list(np.load(folder / "input.npz").values())


def _tensors(folder: Path) -> list[Any]:
    import torch

    return [torch.from_numpy(array) for array in _arrays(folder)]
