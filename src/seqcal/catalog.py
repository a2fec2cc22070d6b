"""Everything that a config can name. A new part is one implementation and one line here.

Entries are strings, so that a job imports, and depends on, only the parts it uses.
"""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, PositiveInt

from seqcal.errors import InputError, nearest
from seqcal.ownership import refuse_edited_code

Base = TypeVar("Base")
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0)]
Width = Annotated[int, Field(ge=8)]


@dataclass(frozen=True)
class Entry:
    target: str
    """The implementation, as `module:object`."""
    options: Mapping[str, Any] | None = None
    """The type of each option, to check a config without importing torch. None: unchecked."""
    grid: Mapping[str, list[Any]] = field(default_factory=dict)
    """The values to try for an option that the config leaves out."""
    tags: frozenset[str] = frozenset()
    needs: tuple[str, ...] = ()
    """What must be mined for a loss: perception, semantic or random strings, or confusions."""
    twin: str | None = None
    """The model whose base this one can share: the same network, read by its other head."""


@dataclass(frozen=True)
class Catalog:
    kind: str
    entries: Mapping[str, Entry]

    def __getitem__(self, name: str) -> Entry:
        """The entry of a built-in name, or of a user's `module:object`."""
        if ":" in name:
            return Entry(name, tags=frozenset({"own"}))
        if name not in self.entries and "." in name:
            own = ":".join(name.rsplit(".", 1))
            raise InputError(f"unknown {self.kind} '{name}'; write one of your own as '{own}'")
        if name not in self.entries:
            raise InputError(f"unknown {self.kind} '{name}'; {nearest(name, self.entries)}")
        return self.entries[name]

    def load(self, name: str) -> Any:
        target = self[name].target
        try:
            found = pkgutil.resolve_name(target)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"cannot load the {self.kind} '{name}': {error}") from None
        refuse_edited_code()
        return found

    def load_subclass(self, name: str, base: type[Base]) -> type[Base]:
        """Stored files are shared, so a name in one must never get to call just any function."""
        found = self.load(name)
        if not (isinstance(found, type) and issubclass(found, base)):
            raise InputError(f"the {self.kind} '{name}' is not a subclass of {base.__name__}")
        return found


CTC = frozenset({"ctc"})
PER_TOKEN = frozenset({"per-token"})
"""A loss on each token's own probability, which CTC, having no fixed alignment, does not give."""
AUDIO = frozenset({"audio"})
IMGAUG = frozenset({"imgaug"})
IMGAUG_CORRUPTIONS = (
    "brightness contrast defocus_blur elastic_transform fog frost gaussian_noise glass_blur "
    "impulse_noise jpeg_compression motion_blur pixelate shot_noise snow zoom_blur"
)
Size = Literal["published", "reduced"]
CropWidth = Annotated[int, Field(ge=32, le=2048)]
SMALL = {
    "channels": Width,
    "hidden": Width,
    "width": CropWidth,
    "stride": Literal[4, 8],
    "dropout": Annotated[float, Field(ge=0, lt=1)],
}
SIZED = {"size": Size, "width": CropWidth}
U2 = {"size": Size, "rate": Annotated[int, Field(ge=8000, le=48_000)], "chunk": PositiveInt}
PSSR = {
    "alpha": Weight,
    "easy": Weight,
    "hard": Weight,
    "hardness": Literal["target", "prediction"],
}

READERS = Catalog(
    "reader",
    {
        "render": Entry("seqcal.data.render.source:RenderedWords"),
        "render-chinese": Entry("seqcal.data.render.chinese:RenderedChinese"),
        "kaldi": Entry("seqcal.data.speech.kaldi:KaldiFolder"),
        "aishell": Entry("seqcal.data.speech.aishell:Aishell"),
        "digits": Entry("seqcal.data.speech.digits:SpokenDigits"),
        "lmdb": Entry("seqcal.data.lmdb_tree:LmdbTree"),
        "folder": Entry("seqcal.data.folder:LabelledFolder"),
        "synth90k": Entry("seqcal.data.publishers.synth90k:Synth90k"),
        "synthtext": Entry("seqcal.data.publishers.synthtext:SynthText"),
        "iiit5k": Entry("seqcal.data.publishers.iiit5k:Iiit5k"),
        "svt": Entry("seqcal.data.publishers.tagsets:Svt"),
        "ic03": Entry("seqcal.data.publishers.tagsets:Ic03"),
        "ic13": Entry("seqcal.data.publishers.icdar_words:Ic13"),
        "ic15": Entry("seqcal.data.publishers.icdar_words:Ic15"),
        "svtp": Entry("seqcal.data.publishers.svtp:Svtp"),
        "cute80": Entry("seqcal.data.publishers.cute80:Cute80"),
        "rctw": Entry("seqcal.data.publishers.rctw:Rctw"),
        "rects": Entry("seqcal.data.publishers.rects:Rects"),
        "lsvt": Entry("seqcal.data.publishers.baidu:Lsvt"),
        "art": Entry("seqcal.data.publishers.baidu:Art"),
        "ctw": Entry("seqcal.data.publishers.ctw:Ctw"),
        "english-bundle": Entry("seqcal.data.publishers.bundles:EnglishBundle"),
        "fudan": Entry("seqcal.data.publishers.bundles:Fudan"),
    },
)
CORRUPTIONS = Catalog(
    "corruption",
    {
        "speckle_noise": Entry("seqcal.data.corruptions:speckle_noise"),
        "gaussian_blur": Entry("seqcal.data.corruptions:gaussian_blur"),
        "spatter": Entry("seqcal.data.corruptions:spatter"),
        "saturate": Entry("seqcal.data.corruptions:saturate"),
        "white_noise": Entry("seqcal.data.speech.noise:white_noise", tags=AUDIO),
        **{
            name: Entry(f"seqcal.data.imgaug_corruptions:{name}", tags=IMGAUG)
            for name in IMGAUG_CORRUPTIONS.split()
        },
    },
)
MODELS = Catalog(
    "model",
    {
        "small-attention": Entry("seqcal.models.small:SmallAttention", SMALL),
        "small-ctc": Entry("seqcal.models.small:SmallCtc", SMALL, tags=CTC),
        "trba": Entry("seqcal.models.dtrb:TRBA", SIZED),
        "trbc": Entry("seqcal.models.dtrb:TRBC", SIZED, tags=CTC),
        "crnn": Entry("seqcal.models.dtrb:CRNN", SIZED, tags=CTC),
        "master": Entry("seqcal.models.master:MASTER", SIZED),
        "u2-tfm": Entry("seqcal.models.u2:U2Transformer", U2, tags=AUDIO),
        "u2-ctc": Entry("seqcal.models.u2:U2Ctc", U2, tags=AUDIO | CTC, twin="u2-tfm"),
    },
)


def _pssr(*needs: str, **grid: list[float]) -> Entry:
    return Entry("seqcal.losses.pssr:PSSR", PSSR, {"alpha": [0.1, 0.5, 1.0], **grid}, needs=needs)


# The grids are those of the paper's supplement.
METHODS = Catalog(
    "method",
    {
        "nll": Entry("seqcal.losses.nll:NLL", {}),
        "bs": Entry("seqcal.losses.bs:Brier", {}, tags=PER_TOKEN),
        "ls": Entry(
            "seqcal.losses.ls:LabelSmoothing", {"alpha": Share}, {"alpha": [0.01, 0.05, 0.1]}
        ),
        "fl": Entry("seqcal.losses.fl:Focal", {"gamma": Weight}, {"gamma": [1, 2, 3]}, PER_TOKEN),
        "er": Entry(
            "seqcal.losses.er:EntropyRegularisation",
            {"beta": Weight},
            {"beta": [0.05, 0.1, 0.2, 0.3, 0.4, 0.5]},
        ),
        "mbls": Entry(
            "seqcal.losses.mbls:MarginSmoothing",
            {"weight": Weight, "margin": Weight},
            {"weight": [0.01, 0.05, 0.1, 0.2]},
        ),
        "mdca": Entry(
            "seqcal.losses.mdca:MDCA",
            {"beta": Weight, "gamma": Weight},
            {"beta": [1, 5, 10, 15, 20, 25], "gamma": [1, 2, 3]},
            PER_TOKEN,
        ),
        "gls": Entry(
            "seqcal.losses.gls:GraduatedSmoothing", {"middle": Share, "high": Share}, tags=PER_TOKEN
        ),
        "casls": Entry(
            "seqcal.losses.casls:CASLS",
            {"alpha": Share, "threshold": Share},
            {"alpha": [0.01, 0.05, 0.1]},
            PER_TOKEN,
            needs=("confusions",),
        ),
        "pssr": _pssr("perception", "semantic"),
        "pssr-perception": _pssr("perception"),
        "pssr-semantic": _pssr("semantic"),
        "pssr-uniform": _pssr("perception", "semantic", easy=[1.0]),
        "pssr-random": _pssr("random"),
    },
)
# From the simplest on: `calibrate` prefers the earlier of two that do as well.
CALIBRATORS = Catalog(
    "calibrator",
    {
        "temperature": Entry("seqcal.calibrators.temperature:Temperature"),
        "platt": Entry("seqcal.calibrators.platt:Platt"),
        "beta": Entry("seqcal.calibrators.beta:Beta"),
        "step-temperature": Entry("seqcal.calibrators.step_temperature:StepTemperature"),
        "isotonic": Entry("seqcal.calibrators.isotonic:Isotonic"),
        "histogram": Entry("seqcal.calibrators.histogram:Histogram"),
        "learned": Entry("seqcal.calibrators.learned:Learned"),
        "recommended": Entry("seqcal.calibrators.recommended:Recommended"),
    },
)
