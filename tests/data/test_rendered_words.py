"""The word renderer, as a source of samples."""

import pytest

from seqcal.data.images import GreyCrops, decode
from seqcal.data.render.source import RenderedWords
from seqcal.errors import InputError
from seqcal.text import Alphabet


def words(**changes):
    return RenderedWords(**{"name": "drawn", "count": 20, "fonts": ["DejaVuSans"]} | changes)


@pytest.mark.parametrize("difficulty", [0, 1, 2])
def test_each_sample_is_a_new_picture_with_a_usable_label(read, difficulty):
    samples = read(words(count=100, difficulty=difficulty))
    assert [sample.id for sample in samples] == [f"drawn/{n}" for n in range(1, 101)]
    assert len({sample.data for sample in samples}) == 100
    assert len({sample.label for sample in samples}) > 50
    assert all(0 < len(Alphabet().normalize(sample.label)) <= 25 for sample in samples)
    assert GreyCrops()([sample.data for sample in samples]).std(axis=(1, 2)).min() > 1


def test_pictures_are_in_colour(read):
    spreads = [decode(sample.data).std(axis=2).mean() for sample in read(words())]
    assert max(spreads) > 10


def test_the_name_alone_seeds_the_samples(read):
    first, again, other = read(words()), read(words()), read(words(name="other"))
    assert first == again
    assert {sample.data for sample in first}.isdisjoint(sample.data for sample in other)


def test_a_larger_count_extends_a_smaller_one(read):
    assert read(words(count=20))[:5] == read(words(count=5))


def test_parts_do_not_repeat_each_other(monkeypatch, read):
    monkeypatch.setattr("seqcal.data.source.PART_SIZE", 5)
    assert len({sample.data for sample in read(words())}) == 20


def test_a_missing_font_is_named_with_the_command_that_installs_it(tmp_path):
    source = words(fonts=["DejaVuSans", "NoSuchFont"], install_fonts="apt install some-fonts")
    with pytest.raises(InputError, match=r"(?s)NoSuchFont.*apt install some-fonts"):
        source.files(tmp_path)
