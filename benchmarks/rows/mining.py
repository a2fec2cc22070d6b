"""The most probable strings under CTC frames, as mining lists them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from benchmarks.environment import Environment
from benchmarks.row import Faster, Row, Run, Side, ours
from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.outputs import FrameOutput
from seqcal.models.strings import pack
from seqcal.pipeline.environment import KEEP_FREED_MEMORY
from seqcal.stages.mine_perception import LOGITS_AT_ONCE
from seqcal.text import ENGLISH, Alphabet

COUNT = 6  # five rivals, and the label
FRAMES = 25
PEERS = Environment("ctc")


def made_up_frames(samples: int) -> NDArray[np.float32]:
    """Log-probabilities as peaked as a trained model's: blanks, and a spike for each letter."""
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (samples, FRAMES, len(ENGLISH) + 1))
    logits[..., 0] += 14
    for frames in logits:
        spikes = np.linspace(1, FRAMES - 2, random.integers(3, 12)).astype(int)
        letters = random.integers(1, len(ENGLISH) + 1, len(spikes))
        frames[spikes, 0] -= 13
        frames[spikes, letters] += random.normal(11, 2, len(spikes))
        frames[spikes + 1, letters] += random.normal(9, 4, len(spikes))
    return torch.from_numpy(logits).log_softmax(-1).float().numpy()


def write_frames(folder: Path, quick: bool) -> None:
    np.save(folder / "frames.npy", made_up_frames(100 if quick else 2000))


def search(folder: Path) -> Run:
    scores = torch.from_numpy(np.load(folder / "frames.npy"))
    parts = scores.split(LOGITS_AT_ONCE // scores[0].numel())
    return torch.inference_mode()(
        lambda: [best_ctc_strings(FrameOutput(part), COUNT)[0] for part in parts]
    )


def at_least_as_probable(parts: list[list[list[list[int]]]], texts: list[list[str]]) -> bool:
    """By torch's CTC sums, over as many places of each list as the peer filled."""
    frames, alphabet = torch.from_numpy(made_up_frames(len(texts))).double(), Alphabet()
    own = [[alphabet.decode(tokens) for tokens in listed] for part in parts for listed in part]

    def probability(lists: list[list[str]]) -> float:
        entries = [(n, text) for n, listed in enumerate(lists) for text in set(listed)]
        scores = frames[[n for n, _ in entries]].transpose(0, 1)
        strings = pack([alphabet.encode(text) for _, text in entries])
        sizes = [FRAMES] * len(entries), [len(text) for _, text in entries]
        surprise = torch.nn.functional.ctc_loss(scores, strings, *sizes, reduction="none")
        return surprise.neg().exp().sum().item()

    cut = [listed[: len(theirs)] for listed, theirs in zip(own, texts, strict=True)]
    return probability(cut) >= probability(texts) - 1e-9


def peer(name: str, function: str) -> Side:
    options = {"symbols": ENGLISH, "count": COUNT, "beam": 2 * COUNT}
    return Side(name, f"benchmarks.peers.ctc:{function}", PEERS, options, package=name)


LISTS = Row(
    "mining",
    f"the {COUNT} best strings of 2,000 CTC outputs",
    write_frames,
    replace(ours(search), variables=KEEP_FREED_MEMORY),
    Faster(2),
    [peer("flashlight-text", "flashlight"), peer("pyctcdecode", "pyctcdecode")],
    at_least_as_probable,
    repeats=3,
)
ROWS = [
    LISTS,
    replace(
        LISTS,
        name="mining-best-only",
        work="the same, against a peer that gives only the best string",
        target=None,
        peers=[peer("fast-ctc-decode", "fast_ctc_decode")],
    ),
]
