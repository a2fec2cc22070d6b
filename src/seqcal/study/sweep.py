"""Measures each setting of a method on validation data."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from seqcal.metrics import summarize
from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.choice import choose, describe_setting
from seqcal.study.estimates import estimate_rows
from seqcal.study.rows import Row
from seqcal.study.split import in_check_split


def on_edge(chosen: Mapping[str, Any], grid: list[Mapping[str, Any]]) -> bool:
    """Whether a number was the least or the most that was tried, so that a better may lie past."""
    for option, value in chosen.items():
        tried = [setting[option] for setting in grid]
        numbers = all(type(each) in (int, float) for each in tried)
        if numbers and min(tried) < max(tried) and value in (min(tried), max(tried)):
            return True
    return False


def sweep_rows(
    by_setting: Mapping[str, Predictions], grid: Mapping[str, Mapping[str, Any]]
) -> Iterator[Row]:
    chosen = choose(by_setting)
    edge = on_edge(grid[chosen], list(grid.values()))
    for name, predictions in by_setting.items():
        best = name == chosen
        setting = {
            "setting": describe_setting(grid[name]),
            "chosen": best,
            "on_edge": best and edge,
        }
        confidence, check = predictions.confidence[UNCALIBRATED], in_check_split(predictions.ids)
        for split, rows in {"fit": ~check, "check": check, "all": np.ones_like(check)}.items():
            for row in estimate_rows(summarize(confidence[rows], predictions.correct[rows])):
                yield {**setting, "split": split, "n": rows.sum(), **row}
