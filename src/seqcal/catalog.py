"""Everything that a config can name. A new part is one implementation and one line here.

Entries are strings, so that a job imports, and depends on, only the parts it uses.
"""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from seqcal.errors import InputError, nearest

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


@dataclass(frozen=True)
class Catalog:
    kind: str
    entries: Mapping[str, Entry]

    def __getitem__(self, name: str) -> Entry:
        """The entry of a built-in name, or of a user's `module:object`."""
        if ":" in name:
            return Entry(name, tags=frozenset({"own"}))
        if name not in self.entries:
            raise InputError(f"unknown {self.kind} '{name}'; {nearest(name, self.entries)}")
        return self.entries[name]

    def load(self, name: str) -> Any:
        target = self[name].target
        try:
            return pkgutil.resolve_name(target)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"cannot load the {self.kind} '{name}': {error}") from None

    def load_subclass(self, name: str, base: type[Base]) -> type[Base]:
        """Stored files are shared, so a name in one must never get to call just any function."""
        found = self.load(name)
        if not (isinstance(found, type) and issubclass(found, base)):
            raise InputError(f"the {self.kind} '{name}' is not a subclass of {base.__name__}")
        return found


CTC = frozenset({"ctc"})
MINED = frozenset({"mined"})
SMALL = {"channels": Width, "hidden": Width}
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
        "lmdb": Entry("seqcal.data.lmdb_tree:LmdbTree"),
        "folder": Entry("seqcal.data.folder:LabelledFolder"),
    },
)
CORRUPTIONS = Catalog(
    "corruption",
    {
        "speckle_noise": Entry("seqcal.data.corruptions:speckle_noise"),
        "gaussian_blur": Entry("seqcal.data.corruptions:gaussian_blur"),
        "spatter": Entry("seqcal.data.corruptions:spatter"),
        "saturate": Entry("seqcal.data.corruptions:saturate"),
    },
)
MODELS = Catalog(
    "model",
    {
        "small-attention": Entry("seqcal.models.small:SmallAttention", SMALL),
        "small-ctc": Entry("seqcal.models.small:SmallCtc", SMALL, tags=CTC),
    },
)
METHODS = Catalog(
    "method",
    {
        "nll": Entry("seqcal.losses.nll:NLL", {}),
        "ls": Entry(
            "seqcal.losses.ls:LabelSmoothing", {"alpha": Share}, {"alpha": [0.01, 0.05, 0.1]}
        ),
        "pssr": Entry("seqcal.losses.pssr:PSSR", PSSR, {"alpha": [0.1, 0.5, 1.0]}, MINED),
    },
)
CALIBRATORS = Catalog(
    "calibrator", {"temperature": Entry("seqcal.calibrators.temperature:Temperature")}
)
