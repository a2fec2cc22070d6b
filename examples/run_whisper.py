"""Transcribes a folder of English speech with Whisper, to one JSON file a recording.

    pip install openai-whisper soundfile scipy
    python examples/run_whisper.py tiny digits-validation/audio digits-validation/whisper [--words]

The files are those of `whisper --output_format json`, which also needs ffmpeg.
"""

import sys
from pathlib import Path

import soundfile
import whisper
from scipy.signal import resample_poly

model = whisper.load_model(sys.argv[1], device="cpu")
audio, out = map(Path, sys.argv[2:4])
out.mkdir(parents=True, exist_ok=True)
write = whisper.utils.get_writer("json", str(out))
for clip in sorted(path for path in audio.rglob("*") if path.suffix in (".wav", ".flac")):
    sound, rate = soundfile.read(clip, dtype="float32")
    result = model.transcribe(
        resample_poly(sound, whisper.audio.SAMPLE_RATE, rate),
        language="en",
        temperature=0,
        fp16=False,
        word_timestamps="--words" in sys.argv,
    )
    write(result, str(clip))
