import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from seqcal.calibrators.base import calibrator_class
from seqcal.calibrators.beta import Beta
from seqcal.calibrators.histogram import Histogram
from seqcal.calibrators.isotonic import Isotonic
from seqcal.calibrators.learned import Learned
from seqcal.calibrators.platt import Platt
from seqcal.catalog import CALIBRATORS
from seqcal.scores import Scores

RANDOM = np.random.default_rng(0)
RAW = RANDOM.beta(4, 1, 20_000)
CORRECT = RANDOM.random(len(RAW)) < RAW**2
FOR_SCORES = [
    use for use in CALIBRATORS.entries if not calibrator_class(use).refusal(Scores([1], {"x": [1]}))
]


def test_platt_and_beta_agree_with_logistic_regression():
    def reference(*columns):
        model = LogisticRegression(C=np.inf, tol=1e-8).fit(np.transpose(columns), CORRECT)
        return pytest.approx([*model.coef_[0], *model.intercept_], abs=0.01)

    platt, beta = Platt.fit([Scores(RAW)], CORRECT), Beta.fit([Scores(RAW)], CORRECT)
    assert [platt.slope, platt.intercept] == reference(logit(RAW))
    assert [beta.a, beta.b, beta.intercept] == reference(np.log(RAW), -np.log1p(-RAW))


def test_isotonic_has_the_staircases_levels_and_keeps_the_ranking():
    fitted = Isotonic.fit([Scores(RAW)], CORRECT)
    levels = IsotonicRegression().fit(RAW, CORRECT).predict(fitted.curve.at)
    assert fitted.curve.values == pytest.approx(levels, abs=1e-3)
    assert len(np.unique(fitted.confidence(Scores(RAW)))) > 0.98 * len(RAW)


def test_histogram_keeps_ties_whole_and_a_saturated_top_apart():
    raw, correct = [0.5] * 100 + [1.0] * 900, [1, 0] * 50 + [1] * 810 + [0] * 90
    fitted = Histogram.fit([Scores(raw)], correct)
    assert fitted.confidence(Scores([0, 0.5, 1])) == pytest.approx([0.5, 0.5, 0.9], abs=0.005)


def test_learned_finds_a_feature_that_is_not_monotone_whatever_its_unit():
    random = np.random.default_rng(1)
    width = random.normal(size=len(RAW))
    truth = expit(logit(RAW) + 1 - 2 * np.abs(width))
    correct = random.random(len(RAW)) < truth
    evidence = Scores(RAW, {"width": 1e9 * width, "constant": np.ones(len(RAW))})
    confidence = Learned.fit([evidence[:10_000]], correct[:10_000]).confidence(evidence[10_000:])
    assert np.abs(confidence - truth[10_000:]).mean() < 0.03
    assert roc_auc_score(correct[10_000:], confidence) > roc_auc_score(correct, RAW) + 0.05


@pytest.mark.parametrize("use", FOR_SCORES)
def test_brings_new_items_near_the_truth_from_any_batches(use):
    evidence, kind = Scores(RAW, {"noise": np.sin(np.arange(len(RAW)))}), calibrator_class(use)
    fitted = kind.fit([evidence[:10_000]], CORRECT[:10_000])
    assert np.abs(fitted.confidence(evidence) - RAW**2)[10_000:].mean() < 0.025
    assert kind.fit([evidence[:7], evidence[7:10_000]], CORRECT[:10_000]) == fitted


@pytest.mark.parametrize("use", FOR_SCORES)
@pytest.mark.parametrize(
    ("raw", "correct"),
    [
        ([0.7], [1]),
        ([1.0] * 50, [1] * 50),
        ([0.0] * 50, [0, 1] * 25),
        ([0.0, 1.0] * 50, [0, 1] * 50),
        ([0.1, 0.9] * 50, [1, 0] * 50),
        ([5e-324, 1e-300, 1 - 1e-16] * 9, [0, 1, 1] * 9),
    ],
)
def test_degenerate_data_gives_no_certainty(use, raw, correct):
    fitted = calibrator_class(use).fit([Scores(raw, {"x": np.ones(len(raw))})], correct)
    confidence = fitted.confidence(Scores([0, 0.3, 1], {"x": [-1e300, 1, 1e300]}))
    assert (confidence > 0).all() and (confidence < 1).all()
