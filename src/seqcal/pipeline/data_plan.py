"""Plans the stores. Each is named after what makes it, so that experiments share them."""

from functools import partial
from itertools import permutations
from typing import NamedTuple

from seqcal import chinese
from seqcal.data.media import MEDIA, MediumName
from seqcal.errors import InputError, nearest
from seqcal.names import CLEAN
from seqcal.pipeline.benchmark import Benchmark
from seqcal.pipeline.config import Experiment
from seqcal.pipeline.download_plan import DownloadPlan, Placed
from seqcal.pipeline.fingerprint import digest
from seqcal.pipeline.job import Job
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.parts import Corruption

CUT_INTO_FUDAN = ("rctw", "rects", "lsvt", "art", "ctw")
MOST_PROCESSES = 16


class Condition(NamedTuple):
    name: str
    severity: str | int
    store: str


class Stores(NamedTuple):
    train: str
    validation: str
    test: str
    conditions: dict[str, Condition]
    """By the name of the file that holds the predictions."""
    curve: dict[str, Condition]
    """The further conditions that the curve over severity needs."""
    checked: dict[str, str]
    """The validation data under each of `conditions`, for its check split."""


class DataPlan:
    def __init__(self, experiment: Experiment, layout: Layout, downloads: DownloadPlan) -> None:
        self._downloads = downloads
        self._layout = layout
        self._jobs: dict[str, Job] = {}
        self.processes: dict[str, int] = {}
        """That each prepared store can keep busy."""
        self.stores = {name: self._plan(each) for name, each in experiment.benchmarks.items()}

    def job(self, store: str) -> Job:
        return self._jobs[store]

    def _plan(self, benchmark: Benchmark) -> Stores:
        self._check_symbols(benchmark)
        data = benchmark.data
        placed = {split: list(map(self._downloads.place, readers)) for split, readers in data}
        test = self._prepared(benchmark, "test", placed["test"], [])
        validation = self._prepared(benchmark, "validation", placed["validation"], [test])
        # Aligning millions of training crops would take days. Recordings are only hashed.
        tested = [test] if data.medium == "audio" else []
        train = self._prepared(benchmark, "train", placed["train"], tested)

        self._check_apart(placed)
        self._check_fudan_apart(placed)
        self._check_mix(benchmark, placed["test"])

        wanted = benchmark.analyses.severity
        levels = [n for n in (wanted.levels if wanted else ()) if n != benchmark.severity]
        conditions = {CLEAN: Condition(CLEAN, 0, test)}
        curve: dict[str, Condition] = {}
        checked = {CLEAN: validation}
        corrupted = partial(self._corrupted, data.medium)
        for name, corruption in benchmark.corruptions.items():
            conditions[name] = corrupted(test, name, corruption, benchmark.severity)
            checked[name] = corrupted(validation, name, corruption, benchmark.severity).store
            curve |= {f"{name}@{n}": corrupted(test, name, corruption, n) for n in levels}
        return Stores(train, validation, test, conditions, curve, checked)

    def _check_symbols(self, benchmark: Benchmark) -> None:
        """Labels are folded first, so those with such a symbol could never be read right."""
        for symbol in benchmark.symbols if benchmark.language == "chinese" else ():
            if (folded := chinese.fold(symbol)) != symbol:
                remedy = f"list '{folded}' instead" if folded else "remove it"
                raise InputError(
                    f"symbols: no label can hold {symbol!r}, since 'language: chinese' makes "
                    f"labels half-width, lower-case and simplified, without spaces; {remedy}"
                )

    def _check_apart(self, placed: dict[str, list[Placed]]) -> None:
        taken: dict[str, str] = {}
        for split, readers in placed.items():
            for origin in (each for r in readers for each in r.source.origins(r.root)):
                if (other := taken.setdefault(origin, split)) != split:
                    raise InputError(f"data: {other} and {split} both take {origin}, which leaks")

    def _check_fudan_apart(self, placed: dict[str, list[Placed]]) -> None:
        """Fudan shuffled the crops of five sets, so each of its splits draws on all of theirs."""
        uses = [(split, reader.use) for split, readers in placed.items() for reader in readers]
        for (split, use), (other, source) in permutations(uses, 2):
            if use == "fudan" and source in CUT_INTO_FUDAN and split != other:
                raise InputError(
                    f"data: {split} takes 'fudan', which is partly cut from the '{source}' that "
                    f"{other} takes, and that leaks"
                )

    def _check_mix(self, benchmark: Benchmark, test: list[Placed]) -> None:
        lists = [reader.source.dataset_names(reader.root) for reader in test]
        known = [name for names in lists for name in names or ()]
        for key, name in benchmark.analyses.mix or ():
            if None not in lists and name not in known:
                hint = nearest(name, known)
                raise InputError(f"analyses.mix.{key}: no test set is '{name}'; {hint}")

    def _corrupted(
        self, medium: MediumName, clean: str, name: str, part: Corruption, severity: str | int
    ) -> Condition:
        settings = {"use": part.use, "severity": severity, "medium": medium}
        job = Job("corrupt", {"clean": clean}, settings, [part.entry.target, MEDIA[medium].corrupt])
        prefix = f"imgaug@{name}" if "imgaug" in part.entry.tags else name
        store = self._layout.corrupted.format(store=self._register(prefix, job))
        return Condition(name, severity, store)

    def _prepared(
        self, benchmark: Benchmark, split: str, readers: list[Placed], tested: list[str]
    ) -> str:
        settings = {
            "split": split,
            "sources": [reader.settings for reader in readers],
            "symbols": benchmark.symbols,
            "max_length": benchmark.max_length,
            "medium": benchmark.data.medium,
            "label_rule": benchmark.label_rule,
        }
        medium = MEDIA[benchmark.data.medium]
        uses = [reader.target for reader in readers] + [medium.inspect]
        uses += filter(None, [benchmark.label_rule, medium.overlap if tested else None])
        stamps = [reader.stamp for reader in readers]
        unpacked = sorted({reader.unpacked for reader in readers if reader.unpacked})
        job = Job("prepare", {"tested": tested, "unpacked": unpacked}, settings, uses, stamp=stamps)
        store = self._register(split, job)
        self.processes[store] = _processes(readers) if split == "train" else 1
        return self._layout.store.format(store=store)

    def _register(self, prefix: str, job: Job) -> str:
        name = f"{prefix}-{digest([job.inputs, job.settings, job.code])}"
        self._jobs[name] = job
        return name


def _processes(readers: list[Placed]) -> int:
    """One a part. Only synthetic data's parts can be counted without reading it."""
    if not all(reader.source.synthetic for reader in readers):
        return MOST_PROCESSES
    return min(sum(1 for r in readers for _ in r.source.parts(r.root)), MOST_PROCESSES)
