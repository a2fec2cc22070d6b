"""The section that sets the paper's values beside ours."""

from dataclasses import dataclass

from seqcal.names import CLEAN, SCALED, UNCALIBRATED
from seqcal.report.study import Model, Study
from seqcal.report.tables import Table
from seqcal.report.views import View

_STAND_INS = ("trba", "trbc")
_PARAMETERS = {("english", "trba"): 49_600_000, ("english", "trbc"): 48_900_000}
_DATA = {
    "english": "was trained on about 14 million synthetic images and tested on 8,539 real crops",
    "chinese": "was trained and tested on real crops of Chinese scene text",
    "aishell1": "was trained on 120,098 real utterances and tested on 7,176",
}


@dataclass(frozen=True)
class Column:
    title: str
    metric: str
    calibrator: str = UNCALIBRATED


_COLUMNS = (
    Column("ECE", "ece"),
    Column("Accuracy", "accuracy"),
    Column("ACE", "ace"),
    Column("MCE", "mce"),
    Column("ECE, scaled", "ece", SCALED),
    Column("ACE, scaled", "ace", SCALED),
    Column("T", "temperature", SCALED),
)


def published(study: Study) -> list[View]:
    views = []
    for model in study.models:
        if (name := _counterpart(model)) is None:
            continue
        rows = model.published.where(model=name)
        source = rows.rows[0]["source"]
        comparisons = [
            _comparison(model, rows.where(condition=condition), condition)
            for condition in (CLEAN, *model.corruptions)
            if rows.where(condition=condition)
        ]
        if comparisons:
            views.append(
                {
                    "model": model,
                    "counterpart": name,
                    "parameters": _PARAMETERS.get((source, name)),
                    "data": _DATA.get(source),
                    "comparisons": comparisons,
                }
            )
    return views


def _counterpart(model: Model) -> str | None:
    """The paper's model of the same architecture, or else one with the same head."""
    alike: list[str] = model.published.where(head=model.facts["head"]).distinct("model")
    preferred = (model.facts["use"], *_STAND_INS, *alike)
    return next((name for name in preferred if name in alike), None)


def _comparison(model: Model, rows: Table, condition: str) -> View:
    def of(column: Column) -> Table:
        if column.metric == "temperature":  # it belongs to neither calibrator's results
            return rows.where(metric=column.metric)
        return rows.where(metric=column.metric, calibrator=column.calibrator)

    return {
        "condition": condition,
        "methods": list(dict.fromkeys([*model.methods, *rows.distinct("method")])),
        "columns": {column: of(column) for column in _COLUMNS if of(column)},
    }
