"""Chooses a method's setting by its ECE on validation data, outside the check split."""

from collections.abc import Mapping
from typing import Any

from seqcal.metrics.calibration import ece
from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.split import in_check_split


def choose(by_setting: Mapping[str, Predictions]) -> str:
    def fit_ece(setting: str) -> float:
        predictions = by_setting[setting]
        fit = ~in_check_split(predictions.ids)
        return ece(predictions.confidence[UNCALIBRATED][fit], predictions.correct[fit])

    return min(by_setting, key=fit_ece)


def describe_setting(options: Mapping[str, Any]) -> str:
    return " ".join(f"{option}={value}" for option, value in options.items())
