"""The section on which symbols the base model mistakes for which."""

from collections import Counter

from seqcal.report.study import Model, Study
from seqcal.report.views import View

GAP = ""
_MOST_SYMBOLS = 40  # an alphabet can have thousands
_MOST_PAIRS = 15


def confusions(study: Study) -> list[View]:
    return [_confusions(model) for model in study.models if model.confusions]


def _confusions(model: Model) -> View:
    pairs = sorted(model.confusions, key=lambda row: (-row["count"], row["true"], row["predicted"]))
    involved: Counter[str] = Counter()
    for pair in pairs:
        involved.update(dict.fromkeys((pair["true"], pair["predicted"]), pair["count"]))
    del involved[GAP]
    symbols = [*sorted(symbol for symbol, _ in involved.most_common(_MOST_SYMBOLS)), GAP]
    places = {symbol: index for index, symbol in enumerate(symbols)}
    cells = [pair for pair in pairs if pair["true"] in places and pair["predicted"] in places]
    # Gaps collect every symbol's errors, and would crowd out the look-alikes.
    substitutions = [pair for pair in pairs if GAP not in (pair["true"], pair["predicted"])]
    gaps = [pair for pair in pairs if GAP in (pair["true"], pair["predicted"])]
    return {
        "model": model,
        "places": places,
        "cells": cells,
        "largest": max((cell["count"] for cell in cells), default=0),
        "symbols": len(involved),
        "errors": sum(pair["count"] for pair in pairs),
        "top": {
            "Substitutions": substitutions[:_MOST_PAIRS],
            "Deletions and insertions": gaps[: _MOST_PAIRS // 3],
        },
    }
