"""Transcribes a folder of English speech with wav2vec2, and prints CTM.

    pip install transformers torch soundfile scipy
    python examples/run_wav2vec2.py digits-validation/audio > digits-validation/wav2vec2.ctm

A word's confidence is the product of the best probabilities of its frames.
"""

import sys
from pathlib import Path

import soundfile
import torch
from scipy.signal import resample_poly
from transformers import AutoModelForCTC, AutoProcessor

NAME, RATE, FRAME_SECONDS = "facebook/wav2vec2-base-960h", 16_000, 0.02

processor, model = AutoProcessor.from_pretrained(NAME), AutoModelForCTC.from_pretrained(NAME)
for clip in sorted(p for p in Path(sys.argv[1]).rglob("*") if p.suffix in (".wav", ".flac")):
    sound, rate = soundfile.read(clip, dtype="float32")
    inputs = processor(resample_poly(sound, RATE, rate), sampling_rate=RATE, return_tensors="pt")
    with torch.inference_mode():
        best, tokens = model(**inputs).logits[0].softmax(-1).max(-1)
    for word in processor.decode(tokens, output_word_offsets=True).word_offsets:
        first, end = word["start_offset"], word["end_offset"]
        times = f"{first * FRAME_SECONDS:.2f} {(end - first) * FRAME_SECONDS:.2f}"
        print(clip.stem, "A", times, word["word"], f"{best[first:end].prod():.6g}")
