"""Draws the README's figure from reports/workstation.

Usage: python -m checks.draw_headline
"""

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from checks.quote_results import HEADLINE, ROOT, models, workstation
from seqcal.report.study import Model

OUT = ROOT / "docs/headline.svg"
COLOURS = ("#2b313a", "#8c939d", "#d5381e", "#0072b2")
CORRUPTION = "gaussian_blur"
MOST_RISK = 15


def draw_reliability(axes: Axes, model: Model) -> None:
    axes.axhline(0, color="black", linewidth=0.6)
    for (title, (method, calibrator)), colour in zip(HEADLINE.items(), COLOURS, strict=True):
        bins = model.reliability.where(method=method, calibrator=calibrator, condition=CORRUPTION)
        filled = [(row["confidence"], row["accuracy"]) for row in bins if row["count"]]
        confidence, accuracy = 100 * np.array(filled).T
        axes.plot(
            confidence, confidence - accuracy, ".-", color=colour, label=title.replace("`", "")
        )
    axes.set(title="Is its confidence true, on blurred crops?", xlabel="Confidence, %")
    axes.set(ylabel="Confidence minus accuracy, points", xlim=(0, 100))


def draw_risk(axes: Axes, model: Model) -> None:
    for (method, calibrator), colour in zip(HEADLINE.values(), COLOURS, strict=True):
        curve = model.risk.where(method=method, calibrator=calibrator)
        axes.plot(*(100 * np.array([(row["coverage"], row["risk"]) for row in curve]).T), colour)
    axes.set(title="How much can skip review, on clean crops?", xlabel="Accepted, %")
    axes.set(ylabel="Error among them, %", xlim=(0, 75), ylim=(0, MOST_RISK))


def main() -> None:
    matplotlib.rcParams.update({"svg.hashsalt": "", "font.size": 9.5, "axes.titlesize": 10.5})
    matplotlib.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    attention = models(workstation(), "english")[0]
    figure = Figure((8.5, 3.1), layout="constrained")
    left, right = figure.subplots(1, 2)
    draw_reliability(left, attention)
    draw_risk(right, attention)
    right.legend(*left.get_legend_handles_labels(), frameon=False, loc="upper left")
    figure.savefig(OUT, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
