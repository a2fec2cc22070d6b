"""The sections that say what the results were made from."""

from collections import Counter

from seqcal.report.study import FILES, Study
from seqcal.report.views import View

KEPT = "kept"


def samples(study: Study) -> list[View]:
    views = []
    for name, benchmark in study.provenance["benchmarks"].items():
        sources: dict[tuple[str, str], Counter[str]] = {}
        for row in study.samples.where(benchmark=name):
            outcomes = sources.setdefault((row["split"], row["dataset"]), Counter())
            outcomes[row["outcome"]] += row["count"]
        rows = [
            {
                "split": split,
                "dataset": dataset,
                "kept": outcomes.pop(KEPT, 0),
                "dropped": +outcomes,
            }
            for (split, dataset), outcomes in sources.items()
        ]
        views.append({"benchmark": name, "label_rule": benchmark["label_rule"], "rows": rows})
    return views


def provenance(study: Study) -> View:
    return study.provenance


def files(study: Study) -> list[str]:
    return list(FILES)
