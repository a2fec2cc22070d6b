import pytest

from seqcal import chinese
from seqcal.data.images import decode
from seqcal.data.render.chinese import RenderedChinese
from seqcal.data.render.fonts import find_fonts
from seqcal.data.sieve import Sieve
from seqcal.data.source import Sample
from seqcal.errors import InputError
from seqcal.text import Alphabet


@pytest.mark.parametrize(
    ("written", "compared"),
    [
        ("臺灣　銀行", "台湾银行"),
        ("ＫＦＣ（２４小時） Open", "kfc(24小时)open"),
        ("“麵包”，好。", "“面包”,好。"),
        ("乾淨", "干净"),
    ],
)
def test_labels_are_compared_as_in_the_benchmark(written, compared):
    assert chinese.fold(written) == compared


def test_a_model_can_write_all_of_its_alphabet_and_nothing_that_folds():
    symbols = chinese.symbols(8000)
    assert 8000 < len(set(symbols)) == len(symbols) < 8200
    assert set(chinese.fold(symbols)) == set(symbols)
    assert set("的是中国") <= set(chinese.symbols(30))


def test_the_alphabet_covers_aishell(real_data):
    text = "".join(p.read_text() for p in (real_data / "speech/aishell1").glob("transcripts_*"))
    spoken = chinese.fold("".join(line.split()[1] for line in text.splitlines()))
    known = set(chinese.symbols(8000))
    assert sum(char in known for char in spoken) / len(spoken) > 0.9999


@pytest.mark.parametrize(
    ("split", "left_out"),
    [("train", "symbol outside the alphabet"), ("validation", ""), ("test", "")],
)
def test_an_unknown_character_is_not_erased_in_the_models_favour(picture, split, left_out):
    sieve = Sieve(split, Alphabet("中国"), 9, fold=chinese.fold)
    sample = sieve.sift(Sample("a/1", "a", "中國 龘", picture("x")))
    assert (sample.label, sample.left_out) == ("中国龘", left_out)


def test_rendered_lines_keep_to_their_characters(read, tmp_path):
    try:
        find_fonts(["wqy-microhei"], tmp_path)
    except InputError:
        pytest.skip("the font package fonts-wqy-microhei is not installed")
    samples = read(RenderedChinese(name="a", count=300, characters=50, fonts=["wqy-microhei"]))
    written = set(chinese.fold("".join(sample.label for sample in samples)))
    assert written == set(chinese.common_characters(50) + "0123456789")
    assert max(decode(sample.data).shape[1] for sample in samples) > 200


def test_a_font_without_the_characters_is_refused(read):
    with pytest.raises(InputError, match=r"DejaVuSans\.ttf: the font cannot draw"):
        read(RenderedChinese(name="a", count=3, characters=50, fonts=["DejaVuSans"]))
