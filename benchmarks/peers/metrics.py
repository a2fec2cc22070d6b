"""The peers' metrics. Each task imports its own library, so that no worker loads them all."""

from pathlib import Path

import numpy as np

from benchmarks.row import Run


def relplot_ece(folder: Path) -> Run:
    from relplot.metrics import binnedECE

    confidence, correct = np.load(folder / "samples.npz").values()
    return lambda: binnedECE(confidence, correct, nbins=15)
