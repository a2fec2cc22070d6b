"""How `seqcal calibrate --by` shows each field's calibrator and threshold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from seqcal.cli.terminal import figure, row_name, table

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.calibrators.fields import FieldCalibration


def field_summary(calibration: "FieldCalibration") -> Iterator["str | Table"]:
    made = table(calibration.by, "Items", "Calibrator", "Threshold", "Accepted %")
    refusals = []
    for name, own in calibration.fields.items():
        assert own.certificate is not None
        threshold = own.certificate.threshold
        made.add_row(
            row_name(name),
            f"{own.reference.items:,}",
            f"{own.use} (shared)" if calibration.borrows(name) else own.use,
            "none" if threshold is None else f"{threshold:.6g} {own.threshold_on}",
            figure(own.certificate.coverage),
        )
        if threshold is None:
            refusals.append(f"{name!r}: {own.certificate.explanation}")
    yield made
    yield from ("", calibration.explanation, *refusals)
