"""Drives deep-text-recognition-benchmark (DTRB), whose checkout is on the path.

The model, the data sets, the collation and the evaluation are its own code.
"""

import os
from argparse import Namespace
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from benchmarks.row import Run

# The defaults of its train.py, but with no loader processes, since a row has one thread.
DEFAULTS = {
    "batch_max_length": 25,
    "imgH": 32,
    "imgW": 100,
    "character": "0123456789abcdefghijklmnopqrstuvwxyz",
    "num_fiducial": 20,
    "input_channel": 1,
    "output_channel": 512,
    "hidden_size": 256,
    "total_data_usage_ratio": 1,
    "workers": 0,
    **dict.fromkeys(["rgb", "sensitive", "PAD", "data_filtering_off", "baiduCTC"], False),
}
STAGES = ("Transformation", "FeatureExtraction", "SequenceModeling", "Prediction")
ARCHITECTURES = {"crnn": "None-VGG-BiLSTM-CTC", "trba": "TPS-ResNet-BiLSTM-Attn"}


def _set_up(folder: Path, name: str) -> tuple[Namespace, nn.Module, Any, nn.Module]:
    """Its options, model, label converter and loss."""
    vars(torch._utils)["_accumulate"] = accumulate  # it imports this, and torch has dropped it
    stages = dict(zip(STAGES, ARCHITECTURES[name].split("-"), strict=True))
    options, utils = Namespace(**DEFAULTS, **stages), import_module("utils")
    ctc = options.Prediction == "CTC"
    converter = (utils.CTCLabelConverter if ctc else utils.AttnLabelConverter)(options.character)
    options.num_class = len(converter.character)
    model = import_module("model").Model(options)
    missing, unused = model.load_state_dict(torch.load(folder / "dtrb.pth"), strict=False)
    assert not unused and all("GridGenerator" in key for key in missing)  # which it computes
    loss = nn.CTCLoss(zero_infinity=True) if ctc else nn.CrossEntropyLoss(ignore_index=0)
    return options, model, converter, loss


def training(folder: Path, model: str, batch_size: int, steps: int) -> Run:
    """Its train.py cannot be timed apart from validating and saving, so this takes its steps."""
    options, network, converter, loss = _set_up(folder, model)
    os.chdir(folder)
    Path("saved_models/timed").mkdir(parents=True)  # for its log
    data = {"train_data": "lmdb", "select_data": ["/"], "batch_ratio": [1], "exp_name": "timed"}
    vars(options).update(data, batch_size=batch_size)
    batches = import_module("dataset").Batch_Balanced_Dataset(options)
    optimiser = torch.optim.Adadelta(network.parameters(), lr=1, rho=0.95, eps=1e-8)
    losses = []

    def cost(images: Tensor, labels: list[str]) -> Tensor:
        text, lengths = converter.encode(labels, options.batch_max_length)
        if options.Prediction == "Attn":
            return loss(network(images, text[:, :-1]).flatten(0, 1), text[:, 1:].flatten())
        scores = network(images, text).log_softmax(2).transpose(0, 1)
        return loss(scores, text, torch.full_like(lengths, len(scores)), lengths)

    def run() -> float:
        for _ in range(steps):
            value = cost(*batches.get_batch())
            network.zero_grad()
            value.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            losses.append(value.item())
        return losses[0]

    return run


def evaluation(folder: Path, model: str) -> Run:
    """In one batch, since it returns only its last batch's texts and confidences."""
    options, network, converter, loss = _set_up(folder, model)
    dataset, validation = import_module("dataset"), import_module("test").validation
    words, _ = dataset.hierarchical_dataset(str(folder / "lmdb"), options)
    loader = torch.utils.data.DataLoader(words, len(words), collate_fn=dataset.AlignCollate())

    last_logits: list[Tensor] = []
    network.register_forward_hook(lambda *called: last_logits.append(called[-1]))

    @torch.no_grad()
    def run() -> tuple[list[str], list[float]]:
        texts, confidences = validation(network.eval(), loss, loader, converter, options)[3:5]
        if options.Prediction == "Attn":
            texts = [text[: text.find("[s]")] for text in texts]  # as it cuts them itself
        else:  # its own confidence is that of one alignment, and ours the sum over all
            scores = last_logits.pop().log_softmax(2).transpose(0, 1)
            text, lengths = converter.encode(texts, len(scores))
            frames = torch.full_like(lengths, len(scores))
            confidences = (-nn.CTCLoss(reduction="none")(scores, text, frames, lengths)).exp()
        return texts, [float(confidence) for confidence in confidences]

    return run
