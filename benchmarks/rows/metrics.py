"""Metrics, their intervals, and a classifier's temperature."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.environment import Environment
from benchmarks.row import Faster, Row, Run, Side, ours, within
from seqcal import metrics

PEERS = Environment("calibration", shares_ours=True)


def samples(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The confidences and outcomes of a model that is too sure above 0.7, and too unsure below.

    With gaps of one sign, every way to bin would give the same error, and agree for no reason.
    """
    random = np.random.default_rng(0)
    confidence = random.beta(5, 0.6, count)
    return confidence, random.random(count) < confidence ** (2 * confidence**2)


def classified(count: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Logits and labels, where the right temperature is 1.8."""
    random = np.random.default_rng(0)
    logits = 4 * random.standard_normal((count, classes), dtype=np.float32)
    cumulative = np.exp(logits).cumsum(axis=1)
    drawn = cumulative[:, -1:] * random.random((count, 1), dtype=np.float32)
    return 1.8 * logits, (cumulative < drawn).sum(axis=1)


def write_samples(count: int, folder: Path, quick: bool) -> None:
    np.savez(folder / "input.npz", *samples(count // 10 if quick else count))


def write_logits(folder: Path, quick: bool) -> None:
    np.savez(folder / "input.npz", *classified(5000 if quick else 50_000, 1000))


def metric(folder: Path, function: str) -> Run:
    return partial(getattr(metrics, function), *np.load(folder / "input.npz").values())


def ece_interval(folder: Path) -> Run:
    estimate = metric(folder, "ece_estimate")
    return lambda: estimate()[1:]


def aurc_interval(folder: Path) -> Run:
    estimates = metric(folder, "summarize_ranking")
    return lambda: estimates()["aurc"][1:]


def temperature(folder: Path) -> Run:
    from seqcal.calibrators.class_likelihood import likeliest_temperature
    from seqcal.scores import ClassLogits

    logits, labels = np.load(folder / "input.npz").values()
    return lambda: likeliest_temperature(ClassLogits(logits), labels)[0]


def same_interval(interval: list[float], other: list[float]) -> bool:
    """An end from 1,000 resamples is itself uncertain by 2% of the width."""
    return np.allclose(interval, other, rtol=0, atol=0.1 * (other[1] - other[0]))


def peer(package: str, task: str, name: str | None = None) -> Side:
    return Side(name or package, f"benchmarks.peers.metrics:{task}", PEERS, package=package)


def at_both_sizes(function: str, label: str, tolerance: float, *peers: Side) -> list[Row]:
    return [
        Row(
            f"{function.replace('_', '-')}-1e{power}",
            f"{label}, 1e{power} items",
            partial(write_samples, 10**power),
            ours(metric, function=function),
            Faster(4),
            peers,
            within(tolerance),
            repeats=repeats,
            warm_up=power == 6,
        )
        for power, repeats in ((6, 5), (7, 3))
    ]


ROWS = [
    Row(
        "ece-1e6",
        "ECE, 1e6 items",
        partial(write_samples, 10**6),
        ours(metric, function="ece"),
        Faster(1),
        [peer("relplot", "relplot_ece")],
        repeats=25,
    ),
    # The peers on torch sum in float32.
    *at_both_sizes(
        "ace",
        "ACE",
        1e-5,
        peer("torch-uncertainty", "torch_uncertainty_ace"),
        peer("netcal", "netcal_ace"),
    ),
    *at_both_sizes("auroc", "AUROC", 1e-5, peer("torchmetrics", "torchmetrics_auroc")),
    *at_both_sizes(
        "aurc",
        "AURC",
        1e-5,
        peer("torch-uncertainty", "torch_uncertainty_aurc"),
        peer("MAPIE", "mapie_aurc"),
    ),
    # relplot smooths on a coarser mesh.
    *at_both_sizes("smooth_ece", "smooth ECE", 5e-4, peer("relplot", "relplot_smooth_ece")),
    Row(
        "ece-interval",
        "ECE's interval, 1e5 items",
        # Never fewer: our lower end allows for ECE's bias, which would then set the two apart.
        lambda folder, _: write_samples(10**5, folder, quick=False),
        ours(ece_interval),
        Faster(10),
        [peer("relplot", "relplot_ece_interval", "1,000 resamples of relplot")],
        same_interval,
        repeats=3,
        warm_up=False,
    ),
    Row(
        "aurc-interval",
        "AURC's interval, 1e5 items",
        partial(write_samples, 10**5),
        ours(aurc_interval),
        Faster(10),
        [peer("MAPIE", "mapie_aurc_interval", "1,000 resamples of MAPIE")],
        same_interval,
        repeats=1,
        warm_up=False,
    ),
    Row(
        "temperature",
        "temperature, 50,000 x 1,000 logits",
        write_logits,
        ours(temperature),
        Faster(8),
        [peer("scikit-learn", "scikit_learn_temperature")],
        within(2e-3),
        repeats=3,
        warm_up=False,
    ),
]
