import json

import numpy as np
import pytest
from scipy.special import expit, logit

from seqcal.calibrators.calibration import Calibration
from seqcal.calibrators.drift import Drift
from seqcal.calibrators.fitting import calibrate
from seqcal.catalog import CALIBRATORS
from seqcal.errors import InputError
from seqcal.readers.predictions import Predictions
from seqcal.scores import ClassLogits, CtcFrames, DecoderSteps, Scores
from seqcal.thresholds import certified_threshold

SEQUENCES = 4 * np.random.default_rng(0).normal(size=(600, 3, 4))


def scored(items=4000, power=3, seed=0):
    random = np.random.default_rng(seed)
    raw = random.beta(4, 0.5, items)
    return raw, random.random(items) < raw**power


def test_keeps_none_where_nothing_helps():
    chosen = [calibrate(*scored(500, 1, seed), max_error=None).use for seed in range(40)]
    assert chosen.count("none") >= 38


def test_picks_the_simplest_that_does_as_well_as_any():
    random = np.random.default_rng(0)
    raw, chance = expit(random.normal(1, 2, 6000)), random.random(6000)
    assert calibrate(raw, chance < expit(logit(raw) / 2)).use == "platt"
    assert calibrate(raw, chance < np.where(raw > 0.7, 0.95, 0.2)).use in ("isotonic", "histogram")
    code = random.random(6000) < 0.5
    assert calibrate(Scores(raw, {"code": code}), chance < raw ** (1 + 3 * code)).use == "learned"
    logits = 2 * random.normal(size=(3000, 5))
    labels = (logits + random.gumbel(size=logits.shape)).argmax(1)
    calibration = calibrate(ClassLogits(3 * logits), labels=labels)
    assert calibration.calibrator.temperature == pytest.approx(3, rel=0.08)


def test_folds_keep_a_group_together():
    """A feature that names the page predicts nothing on new pages."""
    random = np.random.default_rng(0)
    pages = np.repeat(np.arange(6), 200)
    correct = random.random(1200) < np.where(pages % 2, 0.9, 0.1)
    evidence = Scores(np.full(1200, 0.5), {"page": pages})
    assert calibrate(evidence, correct, max_error=None).use == "learned"
    assert calibrate(evidence, correct, groups=pages, max_error=None).use == "none"


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("kind", [Scores, CtcFrames])
def test_ignores_row_order_and_group_names(kind, grouped):
    random = np.random.default_rng(1)
    values = scored(600)[0].round(1) if kind is Scores else SEQUENCES
    correct = random.random(600) < np.exp(3 * kind(values).log_confidence())
    pages, order = random.integers(200, size=600), random.permutation(600)
    first, second = (
        calibrate(kind(values[rows]), correct[rows], groups=names, max_error=0.5)
        for rows, names in (
            (slice(None), pages if grouped else None),
            (order, -pages[order] if grouped else None),
        )
    )
    assert first.use != "none" and first.model_dump() == second.model_dump()


@pytest.mark.parametrize("use", ["isotonic", "histogram"])
def test_certifies_on_unseen_groups_and_loses_nothing_to_a_maps_ties(use):
    (raw, correct), pages = scored(), np.arange(4000) // 2
    calibration = calibrate(raw, correct, groups=pages, max_error=0.1, use=use)
    held = ~np.isin(pages, pages[calibration.out_of_fold.rows])
    expected = certified_threshold(raw[held], correct[held], 0.1, groups=pages[held])
    assert held.sum() == 2000 and calibration.certificate == expected
    assert (calibration.apply(raw).accepted == (raw >= expected.threshold)).all()


def test_keeps_its_promise_with_a_calibrator_that_could_overfit():
    random, certified = np.random.default_rng(0), 0
    for _ in range(60):
        noise = {f"noise {each}": random.random(200) for each in range(12)}
        evidence, correct = Scores(random.random(200), noise), random.random(200) > 0.21
        certificate = calibrate(evidence, correct, max_error=0.2, use="learned").certificate
        certified += certificate.threshold is not None
    assert certified <= 5


def test_holds_no_labels_back_without_a_reason():
    raw, correct = scored()
    assert calibrate(raw, correct, max_error=0.1, use="none").certificate.items == 4000
    refused = calibrate(raw[:400], correct[:400])
    assert refused.fitted_items == 400 and not refused.apply(raw).accepted.any()
    assert calibrate(np.ones(100), np.ones(100)).certificate.more_labels == 2 * 299 - 100


@pytest.mark.parametrize("items", [1, 2, 29, 31])
def test_few_items_or_one_group_certify_nothing(items):
    calibration = calibrate(*scored(items), groups=np.zeros(items))
    assert calibration.use == "none" and calibration.certificate.threshold is None


def test_takes_labels_and_groups_from_predictions():
    (raw, correct), pages = scored(), np.arange(4000) // 4
    predictions = Predictions(raw, correct, categories={"page": pages}, group="page")
    assert calibrate(predictions).model_dump() == calibrate(raw, correct, groups=pages).model_dump()
    with pytest.raises(InputError, match="needs labels"):
        calibrate(Predictions(raw))


@pytest.mark.parametrize(
    "use", ["none", *(use for use in CALIBRATORS.entries if use != "recommended")]
)
def test_survives_its_file(use, tmp_path):
    evidence = DecoderSteps(SEQUENCES, end=0)
    correct = np.random.default_rng(1).random(600) < np.exp(evidence.log_confidence(1.5))
    fitted = calibrate(evidence, correct, use=use, max_error=0.4)
    fitted.save(tmp_path / "saved.json")
    before, after = (
        each.apply(evidence) for each in (fitted, Calibration.load(tmp_path / "saved.json"))
    )
    assert (before.confidence == after.confidence).all() and not after.drift.drifted
    assert (before.accepted == after.accepted).all() and 0 < after.accepted.mean() < 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format_version is 2"),
        ({"use": "planted:Calibrator"}, "would import"),
        ({"use": "plat"}, "did you mean 'platt'"),
        ({"use": None}, "names no calibrator"),
        ({"calibrator": None}, "Field required"),
        ({"use": "histogram", "calibrator": {"edges": [0.5], "values": [1]}}, "rising order"),
        ({"certificate": {"threshold": "high"}}, "certificate: threshold"),
    ],
)
def test_a_bad_file_is_refused_and_runs_nothing(change, message, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    calibrate(*scored(20), use="platt").save(path := tmp_path / "saved.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=rf"saved\.json: .*{message}"):
        Calibration.load(path)


def test_refuses_a_calibrator_that_cannot_apply():
    for use in ("temperature", "step-temperature", "learned"):
        with pytest.raises(InputError, match=f"the calibrator '{use}' needs"):
            calibrate(*scored(), use=use)
    with pytest.raises(InputError, match=r"'step-temperature' needs .* frames"):
        calibrate(CtcFrames(SEQUENCES), np.ones(600), use=["platt", "step-temperature"])


def test_refuses_other_evidence():
    raw, correct = scored(600)
    on_frames = calibrate(CtcFrames(SEQUENCES), correct, use="platt")
    for other in (raw, DecoderSteps(SEQUENCES, end=0), CtcFrames(SEQUENCES[..., :3])):
        with pytest.raises(InputError, match="is for the logits of CTC frames with 4 classes"):
            on_frames.apply(other)
    with pytest.raises(InputError, match="the score 'margin', and was given the score 'entropy'"):
        frames = CtcFrames(SEQUENCES)
        calibrate(frames.scored_by("margin"), correct).apply(frames.scored_by("entropy")[:9])
    with pytest.raises(InputError, match="needs the features: width"):
        calibrate(Scores(raw, {"width": raw}), correct, use="learned").apply(raw)


@pytest.mark.parametrize("digits", [1, 9])
def test_drift_needs_a_change_both_real_and_large(digits):
    random = np.random.default_rng(0)

    def draw(items, shape=4.0):
        return random.beta(shape, 1, items).round(digits)

    calibration = calibrate(draw(100_000), np.ones(100_000), use="none")

    def drifted(confidence):
        return calibration.apply(confidence).drift.drifted

    assert sum(drifted(draw(items)) for items in [1, 5, 50, 500] * 100) <= 1
    assert not drifted(draw(1_000_000, 4.2))
    assert drifted(draw(500, 2.5)) and drifted(draw(500, 7))


def test_drift_shows_enough_digits_to_tell_the_distance_from_the_limit():
    assert "distance 0.05002, limit 0.05000" in Drift(0.05002, 0.05, 0.9, 0.8).explanation
    assert "distance 0.047, limit 0.050" in Drift(0.0471, 0.05, 0.9, 0.8).explanation


def test_too_few_scores_do_not_vouch_for_no_drift():
    assert "too few scores" in calibrate(*scored(600)).apply([0.01]).drift.explanation


def test_drift_allows_for_groups_as_far_as_their_items_are_alike():
    random, pages = np.random.default_rng(0), np.repeat(np.arange(30), 100)

    def draw(between, shift=0):
        return expit(shift + between * random.normal(size=30)[pages] + random.normal(size=3000))

    alike, unlike = (calibrate(draw(each), pages >= 0, groups=pages, use="none") for each in (2, 0))
    assert not any(alike.apply(draw(2), groups=pages).drift.drifted for _ in range(50))
    assert unlike.apply(draw(0, shift=0.4), groups=pages).drift.drifted
