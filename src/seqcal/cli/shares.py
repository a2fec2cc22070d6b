"""How many items of each slice a threshold accepts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from seqcal.cli.terminal import figure, row_name, table

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.metrics.samples import Flags
    from seqcal.readers import Predictions

Acceptance = dict[str, dict[str, dict[str, int]]]


def acceptance(predictions: "Predictions", accepted: "Flags", columns: Sequence[str]) -> Acceptance:
    return {
        column: {
            name: {"n": len(rows), "accepted": int(accepted[rows].sum())}
            for name, rows in predictions.categories[column].members().items()
        }
        for column in columns
    }


def acceptance_tables(slices: Acceptance) -> Iterator["str | Table"]:
    for column, parts in slices.items():
        made = table(column, "Items", "Accepted %")
        for name, part in parts.items():
            share = figure(part["accepted"] / part["n"])
            made.add_row(row_name(name), f"{part['n']:,}", share)
        yield from ("", made, "")
