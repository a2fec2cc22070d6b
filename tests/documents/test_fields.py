import numpy as np
import pytest

import seqcal
from seqcal.errors import InputError


def sample(seed, **sizes):
    """Dates are right far more often than they claim, and totals and stamps far less."""
    random = np.random.default_rng(seed)
    fields = np.repeat(list(sizes), list(sizes.values()))
    confidence = random.uniform(0.5, 1, len(fields))
    chance = np.where(np.char.startswith(fields, "date"), 0.995, 0.7 * confidence)
    correct = random.random(len(fields)) < chance
    return seqcal.Predictions(confidence, correct, categories={"field": fields}), fields


@pytest.fixture(scope="module")
def calibration():
    found, _ = sample(0, date=1500, total=400, stamp=20, date_due=80)
    return seqcal.calibrate_fields(found, max_error=0.1, use="platt")


def test_each_field_gets_its_own_confidence_and_decision(calibration):
    new, fields = sample(1, date=2000, total=2000)
    confidence, accepted, drift = calibration.apply(new)
    for field in ("date", "total"):
        own = fields == field
        assert confidence[own].mean() == pytest.approx(new.correct[own].mean(), abs=0.05)
    assert accepted[fields == "date"].mean() > 0.95 and not accepted[fields == "total"].any()
    assert not drift.drifted


def test_a_small_field_shares_the_calibrator_but_never_a_threshold(calibration):
    new, fields = sample(2, stamp=50, date_due=50, unseen=50)
    confidence, accepted, _ = calibration.apply(new)
    assert confidence == pytest.approx(calibration.shared.apply(new).confidence)
    assert set(fields[accepted]) == {"date_due"}
    assert calibration.fields["date_due"].certificate.items == 80
    assert "'date_due', 'stamp'" in calibration.explanation
    assert "at least 0.8." in calibration.explanation
    assert [reason.split(",")[0] for reason in calibration.reviewed(new)] == [
        "'stamp' has no certified threshold",
        "'unseen' had no labels",
    ]


def test_drift_within_one_field_is_named(calibration):
    new, fields = sample(3, date=3000, total=200)
    moved = np.where(fields == "total", new.confidence / 2, new.confidence)
    drift = calibration.apply(seqcal.Predictions(moved, categories={"field": fields})).drift
    assert drift.drifted and "'total'" in drift.explanation


def test_neither_saving_nor_the_order_of_rows_changes_it(calibration, tmp_path):
    found, fields = sample(0, date=1500, total=400, stamp=20, date_due=80)
    turned = seqcal.Predictions(
        found.confidence[::-1], found.correct[::-1], categories={"field": fields[::-1]}
    )
    seqcal.calibrate_fields(turned, max_error=0.1, use="platt").save(tmp_path / "fields.json")
    loaded = seqcal.FieldCalibration.load(tmp_path / "fields.json").apply(found)
    assert np.array_equal(loaded.accepted, calibration.apply(found).accepted)
    assert loaded.confidence == pytest.approx(calibration.apply(found).confidence)


def test_items_without_their_fields_are_refused(calibration):
    with pytest.raises(InputError, match="no category 'field'"):
        calibration.apply(seqcal.Predictions([0.5]))
