"""Writes a folder of made-up tables, in the formats that the pipeline writes."""

import csv
import io
import json
from base64 import b64encode
from dataclasses import dataclass, field
from itertools import permutations, product

from PIL import Image

from seqcal.files import write_json

HEADERS = {
    "summary": "benchmark model method setting calibrator dataset condition severity "
    "metric value low high n seeds sd",
    "metrics": "benchmark model method setting seed calibrator dataset condition severity "
    "metric value low high n",
    "reliability": "benchmark model method calibrator condition severity lower upper count "
    "confidence accuracy",
    "comparisons": "benchmark model method against against_calibrator metric value low high level",
    "claims": "benchmark model claim test subject condition metric value low high expected bound",
    "gallery": "benchmark model item jpeg",
    "sweeps": "benchmark model method setting chosen on_edge split metric value low high n",
    "temperatures": "benchmark model method seed temperature at_bound",
    "automation": "benchmark model method seed calibrator applied max_error level threshold "
    "more_labels split condition severity metric value low high n",
    "check": "benchmark model method calibrator condition metric value low high n",
    "costs": "benchmark model method calibrator device seconds",
    "risk": "benchmark model method calibrator coverage risk",
    "fixes": "benchmark model method calibrator quantity metric value low high n",
    "slices": "benchmark model method calibrator dataset metric value low high n",
    "mistakes": "benchmark model method calibrator item confidence prediction reference",
    "confusions": "benchmark model true predicted count frequency probability",
    "perplexity": "benchmark model method subset perplexity confidence accuracy n spearman",
    "mix": "benchmark model method easy hard share metric value low high n",
    "uncertainty": "benchmark model method condition severity source members score quantity "
    "metric value low high n skipped",
    "published": "benchmark source model head method calibrator condition metric value",
    "samples": "benchmark split dataset outcome count",
}
NOISE = 0.005  # half the width of every interval
FLOOR = 0.0123
SEED_STEP = 0.002  # between one seed's value and the next


def estimate(value):
    return value, value - NOISE, value + NOISE


@dataclass
class Experiment:
    """The results to tabulate. `ece` names the methods.

    Mixed corruption doubles every ECE, and each step of a numeric severity adds a point.
    """

    ece: dict = field(default_factory=lambda: {"base": 0.12, "nll": 0.1, "ls": 0.06, "pssr": 0.02})
    accuracy: dict = field(default_factory=dict)
    seeds: dict = field(default_factory=dict)
    scaled_ece: float = 0.04
    recommended: tuple = ()  # the methods that have that calibrator
    benchmarks: tuple = ("english",)
    models: tuple = ("attention",)
    facts: dict = field(default_factory=dict)  # changes to each model's provenance
    datasets: tuple = ("SVT", "CUTE80")
    corruptions: tuple = ("gaussian_blur",)
    severity: object = "mixed"
    curves: tuple = ("nll", "pssr")  # the methods measured at every severity
    settings: tuple = ("alpha=0.25", "alpha=0.5")  # the last is chosen
    confusions: tuple = (("U+006C", "U+0069", 30, 0.75, 0.625), ("U+006C", "", 10, 0.25, ""))
    claims: dict = field(default_factory=lambda: {"lowest": [-0.02]})  # claimed to be below 0
    gallery: bool = False
    source: str = "english"
    empty: tuple = ()  # tables left without rows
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
                by_model = table not in ("samples", "published")
                owners = product(self.benchmarks, *[self.models] * by_model)
                for owner in () if table in self.empty else owners:
                    writer.writerows([*owner, *row] for row in getattr(self, f"_{table}")())
        write_json(folder / "provenance.json", self._provenance())

    def _scores(self, method, calibrator="none", severity=0):
        ece = self.ece[method] if calibrator == "none" else self.scaled_ece
        ece = 2 * ece if severity == "mixed" else ece + severity / 100
        accuracy = self.accuracy.get(method, 0.6)
        values = {"accuracy": accuracy, "mean_confidence": accuracy + ece, "ece": ece}
        values |= {"ace": 0.0777, "mce": 0.2888, "aurc": 0.1555, "e_aurc": 0.0666}
        values |= {"cer": 0.1222, "wer": 0.3333}
        return {name: estimate(v) for name, v in values.items()} | {"ece_floor": (FLOOR, "", "")}

    def _runs(self):
        conditions = [("clean", 0), *((name, self.severity) for name in self.corruptions)]
        for method in self.ece:
            for calibrator, condition in product(self._calibrators(method), conditions):
                yield method, calibrator, *condition

    def _calibrators(self, method):
        """The last is the one that is applied."""
        return ["none", "temperature", *["recommended"] * (method in self.recommended)]

    def _summary(self):
        results = [
            (run, dataset, self.seeds.get(run[0], 1))
            for run, dataset in product(self._runs(), [*self.datasets, "all"])
        ]
        results += [
            ((method, "none", corruption, severity), "all", 1)
            for method, corruption, severity in product(self.curves, self.corruptions, range(1, 6))
            if method in self.ece and severity != self.severity
        ]
        for (method, calibrator, condition, severity), dataset, seeds in results:
            setting = "" if method in ("base", "nll") else self.settings[-1]
            place = calibrator, dataset, condition, severity
            size = 8532 if dataset == "all" else 647, seeds, SEED_STEP if seeds > 1 else ""
            for metric, values in self._scores(method, calibrator, severity).items():
                yield method, setting, *place, metric, *values, *size

    def _metrics(self):
        for method, setting, *place, value, low, high, n, seeds, _ in self._summary():
            for seed in range(seeds):
                own = value + SEED_STEP * (seed - (seeds - 1) / 2)
                yield method, setting, seed, *place, own, low, high, n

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
        for method, split in product(self.ece, ["fit", "check", "all"]):
            settings = [""] if method in ("base", "nll") else self.settings
            for from_last, setting in zip(range(len(settings))[::-1], settings, strict=True):
                choice = not from_last, bool(not from_last and setting and self.on_edge)
                for metric, values in self._scores(method, severity=from_last).items():
                    yield method, setting, *choice, split, metric, *values, 1000

    def _temperatures(self):
        for method in self.ece:
            for seed in range(self.seeds.get(method, 1)):
                yield method, seed, 1.375 + seed / 8, self.at_bound

    def _automation(self):
        places = [("check", "clean", 0), ("test", "clean", 0)]
        places += [("test", name, self.severity) for name in self.corruptions]
        for method, place in product(self.ece, places):
            names = self._calibrators(method)
            for name, share in zip(names, (0.4, 0.5, 0.6), strict=False):
                threshold = method, 0, name, name == names[-1], 0.05, 0.95, 0.875, 0, *place
                yield *threshold, "coverage", *estimate(share), 500
                yield *threshold, "error", *estimate(0.03), 500

    def _check(self):
        for method, calibrator, condition, severity in self._runs():
            if method in self.recommended:
                for metric, values in self._scores(method, calibrator, severity).items():
                    yield method, calibrator, condition, metric, *values, 500

    def _costs(self):
        seconds = {"none": 0.002, "recommended": 0.003, "temperature": 0.0021}
        for method, cost in product(self.recommended, seconds.items()):
            yield method, cost[0], "cpu", cost[1]

    def _risk(self):
        for method, coverage in product(self.ece, [0.25, 0.5, 1]):
            yield method, self._calibrators(method)[-1], coverage, coverage / 4

    def _fixes(self):
        for method, ece in self.ece.items():
            yield method, "none", "result", "ece", *estimate(ece), 8532
            yield method, "temperature", "result", "ece", *estimate(self.scaled_ece), 8532
            yield method, "temperature", "change", "ece", *estimate(self.scaled_ece - ece), 8532

    def _slices(self):
        for method, dataset in product(self.ece, self.datasets):
            for metric, values in (self._scores(method) | {"gap": estimate(0.1)}).items():
                yield method, "none", dataset, metric, *values, 647

    def _mistakes(self):
        text = json.dumps(self.text)
        return [(method, "temperature", text, 0.99, text, text) for method in self.ece]

    def _claims(self):
        return [
            (
                claim,
                "ranking" if claim == "failure" else "lead",
                self.text,
                "clean",
                "ece",
                *estimate(value),
                "below",
                0,
            )
            for claim, values in self.claims.items()
            for value in values
        ]

    def _gallery(self):
        jpeg = io.BytesIO()
        Image.new("L", (30, 10)).save(jpeg, "JPEG")
        return [(json.dumps(self.text), b64encode(jpeg.getvalue()).decode())] * self.gallery

    def _confusions(self):
        return self.confusions

    def _perplexity(self):
        for method, (perplexity, confidence) in product(self.ece, [(2, 0.9), (40, 0.5)]):
            yield method, "all", perplexity, confidence, confidence - 0.1, 4266, -0.42
            yield method, "wrong", 2 * perplexity, confidence - 0.2, 0, 900, ""

    def _mix(self):
        for method, share in product(self.ece, [0, 0.5, 1]):
            place = method, "IC03", self.text, share
            yield *place, "ece", *estimate(self.ece[method] * (1 + share)), 645
            yield *place, "accuracy", *estimate(0.9 - share / 2), 645
            yield *place, "ece_floor", FLOOR, "", "", 645

    def _uncertainty(self):
        conditions = [("clean", 0), *((name, self.severity) for name in self.corruptions)]
        for method in self.ece:
            yield method, "", "", "dropout", *[""] * 7, 0, "the model has no active dropout"
        for method, condition in product(self.ece, conditions):
            plain, pooled = ("none", 1, "confidence"), ("ensemble", 3, "mutual_information")
            yield method, *condition, *plain, "result", "auroc", *estimate(0.8), 8532, ""
            yield method, *condition, *pooled, "result", "auroc", *estimate(0.7), 8532, ""
            yield method, *condition, *pooled, "change", "auroc", *estimate(-0.1), 8532, ""

    def _published(self):
        models = [("master", "attention", 0.03), ("trba", "attention", 0.0388)]
        for model, head, ece in [*models, ("trbc", "ctc", 0.0273)]:
            paper = self.source, model, head
            yield *paper, "base", "none", "clean", "ece", ece
            yield *paper, "base", "temperature", "clean", "ece", 0.0081
            yield *paper, "base", "temperature", "clean", "temperature", 1.3
            yield *paper, "casls", "none", "clean", "ece", 0.0102
            yield *paper, "pssr", "none", "gaussian_blur", "accuracy", 0.4229
            yield *paper, "pssr", "none", "spatter", "accuracy", 0.6168

    def _samples(self):
        yield "validation", "IC03", "kept", 1000
        yield "validation", "IC03", "also in a test set", 156
        yield "validation", "IC03", "empty label", 3
        yield "test", self.text, "kept", 647

    def _provenance(self):
        model = {"use": "small-attention", "head": "attention", "imported": None}
        model |= {"parameters": 1234567, "device": "cpu", "precision": "float32"}
        model |= {"samples_seen": 400000, "seconds": 312.5} | self.facts
        if model["imported"]:
            model |= dict.fromkeys(["samples_seen", "seconds", "device", "precision"])
        benchmark = {
            "synthetic_test": self.synthetic_test,
            "synthetic_train": True,
            "severity": self.severity,
            "language": "english",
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
            "stages": {
                "prepare": {"after": [], "jobs": 3, "seconds": 20.0, "megabytes": 300},
                "train": {
                    "after": ["prepare", "choose"],
                    "jobs": 2,
                    "seconds": 70,
                    "megabytes": 900,
                },
                "choose": {"after": ["train"], "jobs": 1, "seconds": 10.0, "megabytes": 500},
                "report": {"after": ["choose", "prepare"], "jobs": 0, "seconds": 0, "megabytes": 0},
            },
            **{trouble: {} for trouble in ("diverged", "outdated", "too_long")},
            "config": f"name: {self.text}\n",
        }
