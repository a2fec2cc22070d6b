"""Builds a folder of made-up tables, and reads the page that is made from it."""

import csv
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import permutations, product

import pytest

from seqcal.files import write_json
from seqcal.report.page import write_report

HEADERS = {
    "metrics": "benchmark model method setting seed calibrator dataset condition severity "
    "metric value low high n",
    "reliability": "benchmark model method calibrator condition lower upper count confidence "
    "accuracy",
    "comparisons": "benchmark model method against against_calibrator metric value low high level",
    "sweeps": "benchmark model method setting chosen on_edge split metric value low high n",
    "temperatures": "benchmark model method temperature at_bound",
    "samples": "benchmark split dataset outcome count",
}
NOISE = 0.005  # half the width of every interval
FLOOR = 0.0123


def estimate(value):
    return value, value - NOISE, value + NOISE


@dataclass
class Experiment:
    """The results to tabulate. `ece` names the methods; corruption doubles every ECE."""

    ece: dict = field(default_factory=lambda: {"base": 0.12, "nll": 0.1, "ls": 0.06, "pssr": 0.02})
    accuracy: dict = field(default_factory=dict)
    scaled_ece: float = 0.04
    benchmarks: tuple = ("english",)
    models: tuple = ("attention",)
    datasets: tuple = ("SVT", "CUTE80")
    corruptions: tuple = ("gaussian_blur",)
    synthetic_test: bool = False
    on_edge: bool = False
    at_bound: bool = False
    name: str = "trial"
    text: str = "as typed"  # stands for each free text that a user supplies

    def write(self, folder):
        for table, header in HEADERS.items():
            with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(header.split())
                owners = [self.benchmarks] if table == "samples" else [self.benchmarks, self.models]
                for owner in product(*owners):
                    writer.writerows([*owner, *row] for row in getattr(self, f"_{table}")())
        write_json(folder / "provenance.json", self._provenance())

    def _scores(self, method, calibrator="none", condition="clean"):
        ece = self.ece[method] if calibrator == "none" else self.scaled_ece
        ece *= 1 if condition == "clean" else 2
        accuracy = self.accuracy.get(method, 0.6)
        values = {"accuracy": accuracy, "mean_confidence": accuracy + ece, "ece": ece}
        values |= {"ace": 0.0777, "mce": 0.2888, "aurc": 0.1555, "e_aurc": 0.0666}
        return {name: estimate(v) for name, v in values.items()} | {"ece_floor": (FLOOR, "", "")}

    def _runs(self):
        return product(self.ece, ["none", "temperature"], ["clean", *self.corruptions])

    def _metrics(self):
        for (method, calibrator, condition), dataset in product(
            self._runs(), [*self.datasets, "all"]
        ):
            setting = "" if method in ("base", "nll") else "alpha=0.5"
            severity = 0 if condition == "clean" else "mixed"
            n = 8532 if dataset == "all" else 647
            for metric, values in self._scores(method, calibrator, condition).items():
                place = dataset, condition, severity
                yield method, setting, 0, calibrator, *place, metric, *values, n

    def _reliability(self):
        for run in self._runs():
            yield *run, 0, 0.25, 0, "", ""
            yield *run, 0.25, 0.5, 0, "nan", "nan"
            yield *run, 0.5, 0.75, 4, 0.7, 0.5
            yield *run, 0.75, 1, 8528, 0.9, 0.8

    def _comparisons(self):
        control = "nll" if "nll" in self.ece else "base"
        pairs = [(*pair, "none") for pair in permutations(self.ece, 2)]
        pairs += [(method, control, "temperature") for method in self.ece]
        for (method, against, calibrator), metric in product(pairs, ["accuracy", "ece"]):
            ours, theirs = self._scores(method), self._scores(against, calibrator)
            difference = ours[metric][0] - theirs[metric][0]
            yield method, against, calibrator, metric, *estimate(difference), 0.99

    def _sweeps(self):
        for method, alpha, split in product(self.ece, [0.25, 0.5], ["fit", "check", "all"]):
            if method not in ("base", "nll"):
                choice = alpha == 0.5, alpha == 0.5 and self.on_edge
                for metric, values in self._scores(method).items():
                    yield method, f"alpha={alpha}", *choice, split, metric, *values, 1000

    def _temperatures(self):
        return [(method, 1.375, self.at_bound) for method in self.ece]

    def _samples(self):
        yield "validation", "IC03", "kept", 1000
        yield "validation", "IC03", "also in a test set", 156
        yield "validation", "IC03", "empty label", 3
        yield "test", self.text, "kept", 647

    def _provenance(self):
        model = {"parameters": 1234567, "device": "cpu", "precision": "float32"}
        model |= {"samples_seen": 400000, "seconds": 312.5}
        benchmark = {
            "synthetic_test": self.synthetic_test,
            "synthetic_train": True,
            "label_rule": self.text,
            "data": {"train": "0a1b2c", "test": "3d4e5f"},
            "models": dict.fromkeys(self.models, model),
        }
        return {
            "name": self.name,
            "created": "2026-03-04T05:06:07+00:00",
            "benchmarks": dict.fromkeys(self.benchmarks, benchmark),
            "versions": {"numpy": "2.1.0"},
            "code": "c0de42",
            "config": f"name: {self.text}\n",
        }


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, attributes, []

    def walk(self):
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def find(self, selector):
        """The elements within this one that match `tag`, `.class` or `#id`."""
        return [element for element in self.walk() if selector in element._selectors()]

    def texts(self, selector):
        return [element.text for element in self.find(selector)]

    def rows(self):
        return [row.texts("th") + row.texts("td") for row in self.find("tr")]

    @property
    def text(self):
        return " ".join(self._characters().split())

    def _characters(self):
        return "".join(c if isinstance(c, str) else c._characters() for c in self.children)

    def _selectors(self):
        classes = self.attributes.get("class", "").split()
        return [self.tag, f"#{self.attributes.get('id')}", *(f".{name}" for name in classes)]


class Page(HTMLParser):
    """Parses strictly: every element must be closed, and in order."""

    def __init__(self, html):
        super().__init__()
        self.open = [Element("document", {})]
        self.feed(html)
        [self.root] = self.open

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes))
        self.open[-1].children.append(element)
        if tag != "meta":
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


@pytest.fixture
def tables(tmp_path):
    """Writes the tables of `Experiment(**changes)`, and gives their folder."""

    def write(**changes):
        folder = tmp_path / "tables"
        folder.mkdir(exist_ok=True)
        Experiment(**changes).write(folder)
        return folder

    return write


@pytest.fixture
def report(tables, tmp_path):
    """Gives the parsed page for a folder of tables, or else for `Experiment(**changes)`."""

    def parse(folder=None, **changes):
        out = tmp_path / "report" / "report.html"
        write_report(folder or tables(**changes), out)
        return Page(out.read_text(encoding="utf-8")).root

    return parse
