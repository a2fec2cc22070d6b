import zipfile

import numpy as np
import pytest

from seqcal.data.speech.audio import decode
from seqcal.data.speech.digits import SpokenDigits
from seqcal.errors import InputError

from ..download.mirror import recording, write

SPEAKERS = "george jackson lucas nicolas theo yweweler".split()


@pytest.fixture
def recordings(tmp_path):
    """Each speaker's digit is a tone of its own pitch."""
    tones = {
        f"{digit}_{speaker}_0.wav": recording(400 * (n + 1) + 40 * digit, 8000)
        for digit in range(10)
        for n, speaker in enumerate(SPEAKERS)
    }
    write(tmp_path / "fsdd/recordings", tones)
    return tmp_path / "fsdd/recordings"


def test_an_utterance_says_its_label_in_the_voice_of_its_splits_speaker(recordings, read):
    heard = {}
    for split in ("train", "validation", "test"):
        for sample in read(SpokenDigits(path="fsdd", split=split, count=5)):
            waveform = decode(sample.data).waveform
            # The middle of each digit's equal share of the utterance is well within its tone.
            pitches = [
                40 * abs(np.fft.rfft(share[len(share) // 2 :][:200])).argmax()
                for share in np.array_split(waveform, len(sample.label))
            ]
            assert "".join(str(pitch % 400 // 40) for pitch in pitches) == sample.label
            heard.setdefault(split, set()).update(SPEAKERS[pitch // 400 - 1] for pitch in pitches)
    assert heard == {
        "train": {"jackson", "lucas", "nicolas"},
        "validation": {"theo"},
        "test": {"george", "yweweler"},
    }


def test_a_damaged_copy_is_refused(recordings, read):
    source = SpokenDigits(path="fsdd", split="validation", count=1)
    (recordings / "7_theo_0.wav").write_text("<html>")
    with pytest.raises(InputError, match=r"7_theo_0\.wav: not audio"):
        read(source)
    (recordings / "7_theo_0.wav").unlink()
    with pytest.raises(InputError, match="theo has no recording of 7"):
        read(source)


def test_the_real_recordings_are_read(real_data, tmp_path, read):
    zipfile.ZipFile(real_data / "speech/fsdd.zip").extractall(tmp_path)
    samples = read(SpokenDigits(path=".", split="test", count=50))
    assert {len(sample.label) for sample in samples} == {2, 3, 4}
    assert all(0.3 < decode(sample.data).seconds < 6 for sample in samples)
