"""Tells whether a recogniser's confidence can be trusted, and makes it trustworthy."""

from importlib import import_module

# Imported on first use, so that `import seqcal` is instant. `__init__.pyi` has their types.
_HOMES = {
    "Calibration": "seqcal.calibrators.calibration",
    "Columns": "seqcal.readers",
    "FieldCalibration": "seqcal.calibrators.fields",
    "InputError": "seqcal.errors",
    "Predictions": "seqcal.readers",
    "audit": "seqcal.report.audit_page",
    "calibrate": "seqcal.calibrators.fitting",
    "calibrate_fields": "seqcal.calibrators.fields",
    "certified_threshold": "seqcal.thresholds",
    "evaluate": "seqcal.auditing.evaluation",
    "read_predictions": "seqcal.readers",
}
_PACKAGES = ("metrics", "scores", "uncertainty")
__all__ = [*_HOMES, *_PACKAGES]


def __getattr__(name: str) -> object:
    if name in _PACKAGES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
