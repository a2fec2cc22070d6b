"""Training and reading with the published models, and what PSSR adds to a step."""

from dataclasses import replace
from functools import partial
from math import isclose
from pathlib import Path
from random import Random
from typing import Any

import lmdb
import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.environment import Environment
from benchmarks.row import AtMost, Faster, Row, Run, Side, ours
from seqcal.calibrators.decoding import Decoding
from seqcal.data.prepare import prepare
from seqcal.data.render.source import RenderedWords
from seqcal.data.sieve import Sieve
from seqcal.data.store import Store
from seqcal.inference import Reader
from seqcal.losses.nll import NLL
from seqcal.losses.pssr import PSSR
from seqcal.mining.edits import random_edit
from seqcal.mining.files import MinedLists, write_lists
from seqcal.models import folder as model_folder
from seqcal.models.card import Card
from seqcal.models.dtrb import DtrbAttentionHead, DtrbRecognizer
from seqcal.models.dtrb_layout import to_dtrb
from seqcal.models.strings import Similar, pack, to_width
from seqcal.pipeline.environment import KEEP_FREED_MEMORY
from seqcal.text import ENGLISH
from seqcal.training.batches import Batches
from seqcal.training.loop import train
from seqcal.training.schedule import Schedule

PEERS = Environment("dtrb", shares_ours=True)
MAX_LENGTH = 25
SIMILAR_STRINGS = 10
NEVER = -30.0  # as a logit


def write_input(name: str, words: int, folder: Path, quick: bool, endless: bool = False) -> None:
    """Rendered words, and a model with random weights. `quick` changes nothing: few are needed."""
    card = Card(use=name, options={}, symbols=ENGLISH, max_length=MAX_LENGTH)
    source = RenderedWords(name="words", count=words, fonts=["DejaVuSans", "DejaVuSerif"])
    prepare([source], folder, Sieve("train", card.alphabet, MAX_LENGTH), folder / "store")
    samples = list(Store(folder / "store"))
    write_edits(folder / "lists", [card.alphabet.encode(sample.label) for sample in samples])

    torch.manual_seed(0)
    model = model_folder.build(card)
    if isinstance(model, DtrbRecognizer):
        crops = model.preprocess([sample.data for sample in samples[:8]])
        make_readable(model, torch.from_numpy(crops), endless)
        torch.save(to_dtrb(model), folder / "dtrb.pth")
        with lmdb.open(str(folder / "lmdb"), 2**30) as file, file.begin(write=True) as entries:
            entries.put(b"num-samples", b"%d" % len(samples))
            for number, sample in enumerate(samples, 1):
                entries.put(b"image-%09d" % number, sample.data)
                entries.put(b"label-%09d" % number, sample.label.encode())
    model_folder.save(folder / "model", model, card, {})


def write_edits(path: Path, labels: list[list[int]]) -> None:
    """In place of mined strings. Like those, they are now and then longer than their label."""
    edit = partial(random_edit, classes=len(ENGLISH) + 1, random=Random(0))
    edits = pack([edit(label) for label in labels for _ in range(SIMILAR_STRINGS)])
    strings = to_width(edits, MAX_LENGTH + 1).unflatten(0, (len(labels), -1))
    write_lists(path, [Similar(strings, torch.ones(strings.shape[:2], dtype=torch.bool))])


@torch.no_grad()
def make_readable(model: DtrbRecognizer, crops: Tensor, endless: bool) -> None:
    """Fits the batch norms, and spreads the logits, so that outputs differ and are not ties.

    An `endless` decoder takes all 26 steps, as DTRB's always does: stopping early gains nothing.
    """
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = None
    model.encoder(crops)
    classify = model.head.get_submodule("classify")
    classify.weight *= 20
    if isinstance(model.head, DtrbAttentionHead):
        model.head.classify_start.bias.fill_(NEVER)  # DTRB can write its start token
        if endless:
            classify.bias[0] = NEVER


class Recorded(nn.Module):
    def __init__(self, loss: nn.Module) -> None:
        super().__init__()
        self.loss = loss
        self.values: list[Tensor] = []

    def forward(self, *arguments: Any) -> Tensor:
        value = self.loss(*arguments)
        self.values.append(value.detach())
        return value


def training(
    folder: Path, batch_size: int, steps: int, pssr: bool = False, float32: bool = False
) -> Run:
    """The answer is the loss of the very first step, which no optimiser has touched."""
    model, card = model_folder.load(folder / "model")
    loss = Recorded(PSSR(alpha=0.5) if pssr else NLL())
    schedule = Schedule(samples=batch_size * steps, batch_size=batch_size, learning_rate=1e-4)
    store, similar = Store(folder / "store"), MinedLists([folder / "lists"]) if pssr else None
    batches = Batches(store, card.alphabet, schedule, 0, model.preprocess, similar)

    def run() -> float:
        precision = torch.float32 if float32 else None
        train(model, loss, batches, torch.device("cpu"), precision=precision)
        return loss.values[0].item()

    return run


def reading(folder: Path) -> Run:
    reader = Reader(folder / "model", "cpu", Decoding(end_token=False))  # as DTRB leaves it out
    store = Store(folder / "store")

    def run() -> tuple[list[str], Any]:
        read = [(each.texts, each.log_confidence()) for each in reader.read_samples(store)]
        texts, log_confidences = zip(*read, strict=True)
        return [text for batch in texts for text in batch], np.exp(np.concatenate(log_confidences))

    return run


def read_alike(ctc: bool, own: list[list[Any]], theirs: list[list[Any]]) -> bool:
    """DTRB solves its spline in float32, which moves TRBA's logits enough to part at a near tie."""
    same = np.equal(own[0], theirs[0])
    error = np.abs(np.divide(own[1], theirs[1])[same] - 1).max()
    return bool(same.mean() > 0.98 and error < 0.01 if ctc else same.mean() > 0.8 and error < 0.1)


def as_in_pipeline(side: Side) -> Side:
    return replace(side, variables=KEEP_FREED_MEMORY)


def dtrb(task: str, **options: Any) -> Side:
    return Side("DTRB", f"benchmarks.peers.dtrb:{task}", PEERS, options, checkout="DTRB")


def training_row(model: str, batch_size: int, steps: int, float32: bool) -> Row:
    """Every batch holds the same words, so that the first losses can be compared."""
    theirs = dtrb("training", model=model, batch_size=batch_size, steps=steps)
    return Row(
        f"train-{model}" + "-float32" * float32,
        f"training {model.upper()}, {steps} x {batch_size} crops" + ", in float32" * float32,
        partial(write_input, model, batch_size),
        as_in_pipeline(ours(training, batch_size=batch_size, steps=steps, float32=float32)),
        None if float32 else Faster(3),
        [as_in_pipeline(theirs) if float32 else theirs],
        partial(isclose, rel_tol=1e-3 if float32 else 0.02),
        repeats=3,
        warm_up=False,  # the median drops the cold run
    )


def reading_row(model: str, words: int) -> Row:
    return Row(
        f"read-{model}",
        f"reading {words} crops with {model.upper()}, with confidence",
        partial(write_input, model, words, endless=True),
        as_in_pipeline(ours(reading)),
        Faster(3),
        [as_in_pipeline(dtrb("evaluation", model=model))],
        partial(read_alike, model == "crnn"),
        repeats=3,
        warm_up=False,
    )


def pssr_row(model: str, batch_size: int, steps: int) -> Row:
    size = {"batch_size": batch_size, "steps": steps}
    return Row(
        f"pssr-{model}",
        f"PSSR on `{model}`, {steps} x {batch_size} crops",
        partial(write_input, model, batch_size * steps),
        as_in_pipeline(ours(training, pssr=True, **size)),
        AtMost(1.1),
        [as_in_pipeline(ours(training, "`nll`", **size))],
        # On the same batch, it adds half of a term that is much like the plain loss.
        lambda pssr, nll: 1.3 * nll < pssr < 1.7 * nll,
        repeats=3,
    )


ROWS = [
    *(training_row("crnn", 64, 2, float32) for float32 in (False, True)),
    *(training_row("trba", 32, 2, float32) for float32 in (False, True)),
    reading_row("crnn", 192),
    reading_row("trba", 64),
    pssr_row("small-ctc", 32, 20),
    pssr_row("small-attention", 32, 20),
    pssr_row("crnn", 32, 1),
    pssr_row("trba", 16, 1),
]
