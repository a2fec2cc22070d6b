import logging
from pathlib import Path

from seqcal.calibrators.bundle import FILE_NAME, read_calibrators
from seqcal.files import atomic, copy_model
from seqcal.marks import diverged, pass_on_divergence
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.threshold import Threshold


def certify(calibrated: Path, check: Path, model: Path, max_error: float, level: float) -> None:
    """Finish a calibrated model with a threshold, certified on the check split's predictions."""
    if diverged(calibrated):
        return pass_on_divergence(calibrated, model)
    calibrators = read_calibrators(calibrated / FILE_NAME)[0]
    threshold = Threshold.certify(read_predictions(check), calibrators, max_error, level)
    logging.info(threshold.certificate.explanation)
    with atomic(model) as partial:
        copy_model(calibrated, partial)
        threshold.save(partial)


if __name__ == "__main__":
    run(certify, "model")
