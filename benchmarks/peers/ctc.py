"""The peers' searches for the most probable strings under CTC frames, best first."""

from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.row import Run


def flashlight(folder: Path, symbols: str, count: int, beam: int) -> Run:
    from flashlight.lib.text import decoder

    scores, letters = np.load(folder / "frames.npy"), ["", *symbols]
    options = decoder.LexiconFreeDecoderOptions(
        beam_size=beam,
        beam_size_token=count + 1,
        beam_threshold=25,
        lm_weight=0,
        sil_score=0,
        log_add=True,
        criterion_type=decoder.CriterionType.CTC,
    )
    search = decoder.LexiconFreeDecoder(options, decoder.ZeroLM(), 0, 0, [])

    def best(frames: np.ndarray) -> list[str]:
        found = search.decode(frames.ctypes.data, *frames.shape)
        found.sort(key=lambda each: -each.score)
        texts: dict[str, None] = {}
        for each in found:
            texts["".join(letters[token] for token, _ in groupby(each.tokens))] = None
            if len(texts) == count:
                break
        return list(texts)

    return lambda: [best(frames) for frames in scores]


def pyctcdecode(folder: Path, symbols: str, count: int, beam: int) -> Run:
    from pyctcdecode import build_ctcdecoder

    scores, search = np.load(folder / "frames.npy"), build_ctcdecoder(["", *symbols])
    return lambda: [
        [text for text, *_ in search.decode_beams(frames, beam)[:count]] for frames in scores
    ]


def fast_ctc_decode(folder: Path, symbols: str, count: int, beam: int) -> Run:
    """It searches a whole beam, but returns only the best string."""
    from fast_ctc_decode import beam_search

    probabilities, letters = np.exp(np.load(folder / "frames.npy")), ["", *symbols]
    least = np.exp(-5)  # pyctcdecode's default. Its own is 0, which is slower.
    return lambda: [[beam_search(frames, letters, beam, least)[0]] for frames in probabilities]
