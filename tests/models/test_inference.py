import numpy as np
import pytest
import torch

from seqcal.data import images
from seqcal.data.source import Sample
from seqcal.data.speech.audio import Audio, encode
from seqcal.data.store import Outcomes, Store, write_manifest, write_shard
from seqcal.inference import Reader
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.predictions import read_predictions
from seqcal.text import ENGLISH


def saved(path, use, **options):
    torch.manual_seed(0)
    card = Card(use=use, options=options, symbols=ENGLISH, max_length=8)
    folder.save(path, folder.build(card), card, {})
    return path


def test_chosen_rows_are_predicted_in_their_order_as_in_the_whole_store(tmp_path):
    random = np.random.default_rng(0)
    sounds = [Audio(random.normal(0, 0.1, size), 16_000) for size in (9000, 4000, 7000, 3000, 5000)]
    samples = [
        Sample(str(n), "noise", str(n), encode(sound), seconds=sound.seconds)
        for n, sound in enumerate(sounds)
    ]
    write_shard(tmp_path, 0, samples)
    write_manifest(tmp_path, 1, Outcomes())
    reader = Reader(saved(tmp_path / "model", "u2-ctc", size="reduced"), "cpu")
    reader.predict(Store(tmp_path), {}, tmp_path / "all.parquet")
    reader.predict(Store(tmp_path), {}, tmp_path / "some.parquet", rows=[4, 0, 3])

    whole, some = (read_predictions(tmp_path / f"{name}.parquet") for name in ("all", "some"))
    assert some.ids == ["4", "0", "3"]
    assert some.confidence["none"] == pytest.approx(whole.confidence["none"][[4, 0, 3]], 1e-3, 0)


def test_a_small_model_reads_in_float32_and_alike_in_any_batch(tmp_path):
    random = np.random.default_rng(0)
    files = [
        images.encode(random.integers(256, size=(32, 90, 3), dtype=np.uint8)) for _ in range(5)
    ]
    reader, (model, _) = Reader(saved(tmp_path, "small-ctc"), "cpu"), folder.load(tmp_path)
    [together], [alone] = reader.read(files), reader.read(files[-1:])
    assert together.output.logits.dtype == torch.float32
    torch.testing.assert_close(alone.output.logits, together.output.logits[-1:])
    expected = model(torch.from_numpy(model.preprocess(files))).logits
    torch.testing.assert_close(together.output.logits, expected, atol=1e-5, rtol=0)
