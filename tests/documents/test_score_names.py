import pytest

import seqcal
from seqcal.documents import entities_from_tags


def test_a_calibrator_of_one_way_to_join_words_refuses_another():
    tags, words = [["B-PER", "I-PER"]], [["Ada", "Lovelace"]]
    product, least = (
        entities_from_tags(tags, [[0.9, 0.8]], words, tags, score=score)
        for score in (None, "minimum")
    )
    calibration = seqcal.calibrate(product, max_error=None)
    assert calibration.apply(product).confidence == pytest.approx([0.72])
    with pytest.raises(seqcal.InputError, match="was given the score 'minimum'"):
        calibration.apply(least)
