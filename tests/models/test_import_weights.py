import pytest

from seqcal.errors import InputError
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.stages.import_weights import import_weights


def card(use, rate):
    return Card(use=use, options={"size": "reduced", "rate": rate}, symbols="abc", max_length=6)


def test_u2_is_taken_by_its_other_head_but_not_at_another_rate(tmp_path):
    given = tmp_path / "given" / folder.WEIGHTS
    folder.save(given.parent, folder.build(card("u2-tfm", 8000)), card("u2-tfm", 8000), {})
    import_weights(given, tmp_path / "twin", card("u2-ctc", 8000))
    assert (tmp_path / "twin" / folder.WEIGHTS).read_bytes() == given.read_bytes()
    with pytest.raises(InputError, match=r"trained on Filterbanks\(rate=8000"):
        import_weights(given, tmp_path / "other", card("u2-tfm", 16_000))
