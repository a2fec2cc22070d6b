"""Corrupting and rendering images of words."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from benchmarks.environment import BENCHMARKS, Environment
from benchmarks.peers.images import COMPARED, described
from benchmarks.row import Faster, Row, Run, Side, ours
from seqcal.catalog import CORRUPTIONS
from seqcal.data.images import decode
from seqcal.data.prepare import prepare
from seqcal.data.render.source import RenderedWords
from seqcal.data.sieve import Sieve
from seqcal.data.source import Sample
from seqcal.data.store import Store
from seqcal.pipeline.benchmark import Benchmark
from seqcal.text import Alphabet

IMAUG = Environment("imaug", shares_ours=True, pip_options=("--no-deps",))
TRDG = Environment("trdg", shares_ours=True, pip_options=("--no-deps",))
FOUR = ["speckle_noise", "gaussian_blur", "spatter", "saturate"]
FASTEST_MODEL = "small-ctc"


def demonstration() -> Benchmark:
    config = yaml.safe_load((BENCHMARKS.parent / "config.yaml").read_text())
    return Benchmark.model_validate(config["benchmarks"]["rendered"])


def source(count: int) -> RenderedWords:
    """In the demonstration's fonts, with every effect at the strength of street photographs."""
    fonts = demonstration().data.train[0].source.model_dump()["fonts"]
    return RenderedWords(name="words", count=count, fonts=fonts)


def rendered(words: RenderedWords, folder: Path) -> Iterator[Sample]:
    return (sample for part in words.parts(folder) for sample in part())


def write_crops(folder: Path, quick: bool) -> None:
    samples = rendered(source(20 if quick else 200), folder)
    np.save(folder / "crops.npy", [cv2.resize(decode(each.data), (100, 32)) for each in samples])


def corruptions(folder: Path) -> Run:
    crops, random = np.load(folder / "crops.npy"), np.random.RandomState()

    def corrupted(name: str) -> Iterator[Any]:
        corrupt = CORRUPTIONS.load(name)
        for n, crop in enumerate(crops):
            random.seed(n)
            yield corrupt(crop, 1 + n % 5, random).ravel()[COMPARED]

    return lambda: [values for name in FOUR for values in corrupted(name)]


def same_pixels(own: Any, peer: Any) -> bool:
    """To one level, as in the tests. Where no drop forms, imaug's spatter is black by mistake."""
    own, peer = np.array(own), np.array(peer)
    sound = peer.any(axis=1)
    return bool(sound.mean() > 0.99 and np.abs(own - peer)[sound].max() <= 1)


def write_words(folder: Path, quick: bool) -> None:
    words = source(32 if quick else 256)
    texts = [sample.label for sample in rendered(words, folder)]
    (folder / "words.json").write_text(json.dumps([texts, list(map(str, words.files(folder)))]))
    config = demonstration()
    sieve = Sieve("train", Alphabet(config.symbols), config.max_length)
    prepare([words], folder, sieve, folder / "store")


def rendering(folder: Path) -> Run:
    words = source(len(json.loads((folder / "words.json").read_text())[0]))
    return lambda: [described(sample.label, sample.data) for sample in rendered(words, folder)]


def legible_alike(own: list[list[str]], peer: list[list[str]]) -> bool:
    """The same words, in images of a usable height that are not blank."""
    images = [decode(bytes.fromhex(data)) for _, data in own + peer]
    legible = all(len(image) >= 8 and image.std() > 2 for image in images)
    return legible and [word for word, _ in own] == [word for word, _ in peer]


def training(folder: Path) -> Run:
    """One pass over the rendered words."""
    import torch

    from seqcal.losses.nll import NLL
    from seqcal.models.card import Card
    from seqcal.models.folder import build
    from seqcal.training.batches import Batches
    from seqcal.training.loop import train

    config, store = demonstration(), Store(folder / "store")
    network = config.models[FASTEST_MODEL].model_dump(include={"use", "options"})
    card = Card(**network, symbols=config.symbols, max_length=config.max_length)
    model, schedule = build(card), config.finetune.model_copy(update={"samples": len(store)})
    batches = Batches(store, card.alphabet, schedule, 0, model.preprocess)
    return lambda: train(model, NLL(), batches, torch.device("cpu"))["samples_seen"]


ROWS = [
    Row(
        "corruptions",
        "the four corruptions, 200 crops of 32x100, every severity",
        write_crops,
        ours(corruptions),
        Faster(4),
        [
            Side(
                "imaug",
                "benchmarks.peers.images:imaug_corruptions",
                IMAUG,
                {"names": FOUR},
                package="imaug",
            )
        ],
        same_pixels,
    ),
    Row(
        "rendering",
        "rendering 256 words",
        write_words,
        ours(rendering),
        Faster(5),
        [Side("trdg", "benchmarks.peers.images:trdg_words", TRDG, package="trdg")],
        legible_alike,
        repeats=3,
    ),
    Row(
        "rendering-ahead",
        "rendering 256 words, against training on them",
        write_words,
        ours(rendering),
        Faster(1),
        [ours(training, f"our fastest model, {FASTEST_MODEL}")],
        lambda words, samples_seen: len(words) == samples_seen,
        repeats=3,
    ),
]
