import os
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch

from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.decoding import decode
from seqcal.models.filterbanks import Filterbanks
from seqcal.models.heads import AttentionHead
from seqcal.models.outputs import FrameOutput
from seqcal.models.speech_front import Augmentation, SpeechFront
from seqcal.models.strings import pack
from seqcal.models.u2 import U2Ctc, U2Transformer


def audio_file(waveform, rate, form="WAV"):
    file = BytesIO()
    soundfile.write(file, waveform, rate, format=form)
    return file.getvalue()


def noise(seconds):
    return audio_file(np.random.default_rng(0).normal(0, 0.1, int(16_000 * seconds)), 16_000)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (16_000, 1), (44_101, 2)])
def test_a_tone_lands_in_its_mel_bin_at_any_rate(rate, channels):
    tone = 0.3 * np.sin(2 * np.pi * 1000 * np.arange(rate) / rate)
    (energies,) = Filterbanks(16_000, 80)([audio_file(np.tile(tone[:, None], channels), rate)])
    low, wanted, high = 1127 * np.log1p(np.array([20, 1000, 8000]) / 700)
    assert energies.shape == (98, 80)
    assert energies.mean(0).argmax() == round((wanted - low) / (high - low) * 81) - 1


def kaldi_energies(waveform):
    """Kaldi's defaults at 16 kHz with 80 bins, from their definition."""
    frames = np.lib.stride_tricks.sliding_window_view(waveform * 32768, 400)[::160]
    frames = frames - frames.mean(1, keepdims=True)
    frames = frames - 0.97 * np.column_stack([frames[:, 0], frames[:, :-1]])
    power = np.abs(np.fft.rfft(frames * np.hanning(400) ** 0.85, 512)) ** 2
    mel = 1127 * np.log1p(np.arange(257) * 16_000 / 512 / 700)
    edges = np.linspace(1127 * np.log1p(20 / 700), mel[-1], 82)
    banks = [np.interp(mel, edges[n : n + 3], [0, 1, 0]) for n in range(80)]
    return np.log(np.maximum(power @ np.transpose(banks), 1))


@pytest.mark.skipif("SEQCAL_DATA" not in os.environ, reason="SEQCAL_DATA names no real data")
@pytest.mark.parametrize("pattern", ["aishell1/*.wav", "LibriSpeech/**/*.flac"])
def test_real_recordings_give_kaldis_energies(pattern):
    paths = list(Path(os.environ["SEQCAL_DATA"], "speech").glob(pattern))
    assert paths
    batch = Filterbanks(16_000, 80)([path.read_bytes() for path in paths])
    for path, padded in zip(paths, batch, strict=True):
        expected = kaldi_energies(soundfile.read(path)[0])
        np.testing.assert_allclose(padded[: len(expected)], expected, atol=0.01)
        assert np.isnan(padded[len(expected) :]).all()


@pytest.mark.parametrize("kind", [U2Transformer, U2Ctc])
@pytest.mark.parametrize("beam", [1, 3])
def test_an_utterance_reads_alike_alone_and_beside_a_longer_one(kind, beam):
    model = kind(5, 6, "reduced").eval()

    def read_first(*files):
        output, strings = decode(model, torch.from_numpy(model.preprocess(files)), beam)
        return strings[0][strings[0] != 0].tolist(), output.log_confidence(strings)[0].item()

    for seconds in (0.001, 0.6):
        text, log_confidence = read_first(noise(seconds))
        assert read_first(noise(seconds), noise(2)) == (text, pytest.approx(log_confidence, 1e-4))


def test_the_lstm_decoder_ignores_padding_too():
    head, frames, labels = AttentionHead(8, 8, 5, 6), torch.randn(1, 9, 8), pack([[1, 2]])
    padded = head(frames, labels, torch.tensor([4]))
    torch.testing.assert_close(padded.logits, head(frames[:, :4], labels).logits)


def test_padded_frames_count_for_nothing():
    logits, strings = torch.randn(1, 9, 4), pack([[1, 2], [1, 1, 1]])[None]
    padded, cut = FrameOutput(logits, torch.tensor([4])), FrameOutput(logits[:, :4])
    torch.testing.assert_close(padded.list_surprise(strings), cut.list_surprise(strings))
    assert padded.list_surprise(strings)[0, 1] == torch.inf
    torch.testing.assert_close(best_ctc_strings(padded, 3), best_ctc_strings(cut, 3))
    torch.testing.assert_close(padded.greedy_probabilities()[:, :5], cut.greedy_probabilities())
    torch.testing.assert_close(padded.mean(logits[..., 0], strings), logits[0, :4, 0].mean())


def test_a_chunk_hears_nothing_that_comes_after_it():
    features, lengths = torch.randn(1, 131, 32), torch.tensor([131])
    changed = torch.cat([features[:, :35], torch.randn(1, 96, 32)], 1)  # 35 frames give 8
    for chunk, hears in [(4, False), (None, True)]:
        encoder = U2Ctc(5, 6, "reduced", chunk=chunk).encoder.eval()
        one, other = (encoder(each, lengths)[0][:, :8] for each in (features, changed))
        assert torch.allclose(one, other, atol=1e-5) != hears


def test_normalisation_learns_the_training_datas_moments_and_masks_only_in_training():
    front = SpeechFront(20, per_utterance=False, augmentation=Augmentation(0, 10, 4))
    energies = 3 * torch.randn(64, 100, 20) + torch.arange(20)
    energies[::2, 60:] = torch.nan
    masked, lengths = front(energies)
    plain, _ = front.eval()(energies)
    assert lengths.tolist() == [60, 100] * 32
    present = plain[~energies[..., 0].isnan()]
    torch.testing.assert_close(present.mean(0), torch.zeros(20), atol=1e-3, rtol=0)
    torch.testing.assert_close(present.std(0), torch.ones(20), atol=1e-3, rtol=0)
    assert ((masked == plain) | (masked == 0)).all()
    silent_frames, silent_bins = ((masked[1::2] == 0).all(axis).sum(1) for axis in (2, 1))
    assert 10 < silent_frames.max() <= 20 and 4 < silent_bins.max() <= 8
