import numpy as np
import pytest
import soundfile

from seqcal.data.prepare import prepare
from seqcal.data.shift import corrupt_store
from seqcal.data.sieve import Sieve
from seqcal.data.speech.aishell import Aishell
from seqcal.data.speech.audio import decode
from seqcal.data.speech.kaldi import KaldiFolder
from seqcal.data.speech.noise import white_noise
from seqcal.data.speech.overlap import Overlap
from seqcal.data.store import Store
from seqcal.errors import InputError
from seqcal.text import Alphabet

LETTERS = Alphabet("abcdefghijklmnopqrstuvwxyzé' ")
RAMP = np.arange(16_000, dtype=np.int16)


@pytest.fixture
def corpus(tmp_path):
    def write(name="corpus", split="train", tested=(), **files):
        folder = tmp_path / name
        folder.mkdir()
        soundfile.write(folder / "a b.wav", RAMP, 8000)
        soundfile.write(folder / "same.flac", RAMP, 8000)
        soundfile.write(folder / "stereo.flac", np.column_stack([RAMP, RAMP]), 16_000)
        soundfile.write(folder / "long.flac", np.zeros(61 * 8000), 8000)
        soundfile.write(folder / "other.wav", RAMP[::-1], 8000)
        (folder / "broken.wav").write_text("not audio")
        for file, text in files.items():
            (folder / file.replace("_", ".")).write_text(text)
        sieve = Sieve(split, LETTERS, 30, tested, "audio")
        prepare([KaldiFolder(path=name)], tmp_path, sieve, tmp_path / f"{name}-store")
        return Store(tmp_path / f"{name}-store")

    return write


def outcomes(store):
    return {why: count for (_, why), count in store.outcomes.items()}


def test_a_kaldi_folder_is_read_and_what_is_unusable_counted(corpus, tmp_path):
    store = corpus(
        wav_scp=f"\ufeffu1 a b.wav\r\n\nu2\t{tmp_path}/corpus/stereo.flac\nu3 corpus/long.flac\n"
        "u4 broken.wav\nu5 lost.wav\nu6 a b.wav\n",
        text="u2 IT'S  two,\tOK - yes\nu1 One\nu3 x\nu4 x\nu5 x\nu7 x\n",
    )
    assert [(s.id, s.label, s.seconds) for s in store] == [
        ("corpus/u1", "one", 2.0),
        ("corpus/u2", "it's two ok yes", 1.0),
    ]
    assert outcomes(store) == {
        "kept": 2,
        "longer than 60 seconds": 1,
        "undecodable audio": 1,
        "missing audio": 2,
        "no transcript": 1,
    }


def test_an_accent_may_be_a_character_of_its_own(corpus):
    (sample,) = corpus(wav_scp="u a b.wav", text="u cafe\u0301")
    assert sample.label == "caf\u00e9"


def test_segments_are_cut_from_their_recordings(corpus):
    first, last = corpus(wav_scp="r a b.wav", segments="a r 0.5 0.75\nb r 1 -1", text="a x\nb y")
    np.testing.assert_array_equal(decode(first.data).waveform * 2**15, RAMP[4000:6000])
    np.testing.assert_array_equal(decode(last.data).waveform * 2**15, RAMP[8000:])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"wav_scp": "u touch ran |"}, r"wav.scp, line 1: .*commands are never run"),
        ({"text": "u x\nu y"}, r"text, line 2: 'u' is listed twice"),
        ({"text": "u x\rv y\r"}, r"text, line 1: lines end in CR alone"),
        ({"segments": "u r 0 1"}, r"segments, line 1: wav.scp has no recording 'r'"),
        ({"segments": "u u 0,5 1"}, r"segments, line 1: expected a recording's id"),
        ({"segments": "u u 2 1"}, r"segments, line 1: expected an end after the start"),
    ],
)
def test_a_bad_list_is_named(corpus, files, message):
    with pytest.raises(InputError, match=message):
        corpus(**{"wav_scp": "u a b.wav", "text": "u x"} | files)


def test_a_test_recording_is_dropped_from_validation_but_its_prompt_is_not(corpus):
    test = corpus("test", "test", wav_scp="u a b.wav", text="u hello")
    files = {"wav_scp": "v same.flac\nw other.wav", "text": "v hello\nw hello"}
    validation = corpus("dev", "validation", Overlap(test), **files)
    assert [sample.id for sample in validation] == ["dev/w"]
    assert outcomes(validation)["also in a test set"] == 1


@pytest.mark.parametrize(("severity", "decibels"), [(1, 25), (5, 5)])
def test_noise_has_the_stated_level(corpus, tmp_path, severity, decibels):
    clean = corpus(wav_scp="u a b.wav", text="u x")
    corrupt_store(clean, white_noise, severity, 0, tmp_path / "noisy", "audio")
    (before,), (after,) = clean, Store(tmp_path / "noisy")
    signal, noisy = decode(before.data).waveform, decode(after.data).waveform
    ratio = 10 * np.log10(np.sum(signal**2) / np.sum((noisy - signal) ** 2))
    assert ratio == pytest.approx(decibels, abs=0.5)
    assert after._replace(data=b"") == before._replace(data=b"")


def test_aishell_is_not_read_with_some_speakers_still_packed(tmp_path):
    for name in (
        "transcript/aishell_transcript_v0.8.txt",
        "wav/S0002.tar.gz",
        "wav/S0003.tar.gz",
        "wav/train/S0002/a.wav",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    source = Aishell(split="train")
    with pytest.raises(InputError, match=r"wav/S0003\.tar\.gz: it is not unpacked"):
        source.files(tmp_path)
    (tmp_path / "wav/dev/S0003").mkdir(parents=True)
    assert tmp_path / "wav/train/S0002" in source.files(tmp_path)
