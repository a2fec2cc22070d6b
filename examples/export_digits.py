"""Unpacks some takes of the Free Spoken Digit Dataset, with their references.

    python examples/export_digits.py DATA/speech/fsdd.zip digits-validation FIRST_TAKE LAST_TAKE

Recognisers write a digit as a word or as a figure, and the STM file allows both.
"""

import sys
import zipfile
from pathlib import Path

import soundfile

WORDS = "zero one two three four five six seven eight nine".split()

out, first, last = Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
(out / "audio").mkdir(parents=True, exist_ok=True)
references = []
with zipfile.ZipFile(sys.argv[1]) as archive:
    for name in sorted(name for name in archive.namelist() if name.endswith(".wav")):
        clip = out / "audio" / Path(name).name
        digit, speaker, take = clip.stem.split("_")
        if first <= int(take) <= last:
            clip.write_bytes(archive.read(name))
            seconds, word = soundfile.info(clip).duration, WORDS[int(digit)]
            references.append(f"{clip.stem} A {speaker} 0 {seconds:.2f} {{ {word} / {digit} }}\n")
(out / "references.stm").write_text("".join(references), encoding="utf-8")
