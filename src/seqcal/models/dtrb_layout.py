"""How deep-text-recognition-benchmark (DTRB) names and arranges the weights of our models."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from seqcal.models.dtrb import SHAPES, DtrbAttentionHead, DtrbRecognizer
from seqcal.models.tps import Tps

Weights = dict[str, Tensor]

LOCATOR = "Transformation.LocalizationNetwork"
FEATURES = "FeatureExtraction.ConvNet"
CELL = "Prediction.attention_cell"


def to_dtrb(model: DtrbRecognizer) -> Weights:
    """A copy of a published-size model's weights, under DTRB's names."""
    return {key: torch.cat(parts, axis) for key, (axis, parts) in _places(model).items()}


def from_dtrb(weights: Weights, model: DtrbRecognizer) -> None:
    for key, (axis, parts) in _places(model).items():
        pieces = weights[key].split([part.shape[axis] for part in parts], axis)
        for part, piece in zip(parts, pieces, strict=True):
            part.copy_(piece)


def _places(model: DtrbRecognizer) -> dict[str, tuple[int, list[Tensor]]]:
    """Each of DTRB's tensors, as the views of ours that make it up when joined along an axis."""
    rectified = isinstance(model.encoder.get_submodule("rectify"), Tps)
    names = [*_tps_names(), *_resnet_names()] if rectified else [*_vgg_names()]
    names += [f"SequenceModeling.{n}.{layer}" for n in (0, 1) for layer in ("rnn", "linear")]
    layers = dict(zip(names, _weighted_layers(model.encoder), strict=True))
    head, places = model.head, {}
    if isinstance(head, DtrbAttentionHead):
        layers |= {f"{CELL}.i2h": head.key, f"{CELL}.h2h": head.query, f"{CELL}.score": head.score}
        places = _decoder_places(head)
    else:
        layers["Prediction"] = head.get_submodule("classify")
    for name, layer in layers.items():
        for key, tensor in layer.state_dict().items():
            if key != "num_batches_tracked":
                places[f"{name}.{key}"] = (0, [tensor])
    return places


def _decoder_places(head: DtrbAttentionHead) -> dict[str, tuple[int, list[Tensor]]]:
    """DTRB feeds tokens one-hot, and puts GO before the end token, where ours comes last."""
    ours = head.state_dict()
    from_glimpse, from_hidden = ours["gates.weight"].chunk(2, 1)
    from_token = ours["embed.weight"].T
    return {
        f"{CELL}.rnn.weight_ih": (1, [from_glimpse, from_token[:, -1:], from_token[:, :-1]]),
        f"{CELL}.rnn.weight_hh": (0, [from_hidden]),
        f"{CELL}.rnn.bias_ih": (0, [ours["embed.bias"]]),
        f"{CELL}.rnn.bias_hh": (0, [ours["gates.bias"]]),
    } | {
        f"Prediction.generator.{key}": (0, [ours[f"classify_start.{key}"], ours[f"classify.{key}"]])
        for key in ("weight", "bias")
    }


def _weighted_layers(module: nn.Module) -> list[nn.Module]:
    """In the order in which they were built, which the names below follow."""
    return [layer for layer in module.modules() if list(layer.parameters(recurse=False))]


def _tps_names() -> Iterator[str]:
    yield from (f"{LOCATOR}.conv.{n}" for n in (0, 1, 4, 5, 8, 9, 12, 13))
    yield from (f"{LOCATOR}.localization_fc1.0", f"{LOCATOR}.localization_fc2")


def _vgg_names() -> Iterator[str]:
    return (f"{FEATURES}.{n}" for n in (0, 3, 6, 8, 11, 12, 14, 15, 18))


def _resnet_names() -> Iterator[str]:
    def normed(owner: str, *suffixes: str) -> Iterator[str]:
        return (f"{owner}.{kind}{suffix}" for suffix in suffixes for kind in ("conv", "bn"))

    yield from normed(FEATURES, "0_1", "0_2")
    for stage, blocks in enumerate(SHAPES["published"].resnet_blocks, start=1):
        for block in range(blocks):
            owner = f"{FEATURES}.layer{stage}.{block}"
            yield from normed(owner, "1", "2")
            if block == 0 and stage < 4:  # the last stage keeps its width
                yield from (f"{owner}.downsample.0", f"{owner}.downsample.1")
        yield from normed(FEATURES, str(stage)) if stage < 4 else normed(FEATURES, "4_1", "4_2")
