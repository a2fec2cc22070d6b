"""The graph of the rules that made the results, and the time that each took."""

from graphlib import TopologicalSorter
from statistics import fmean
from typing import NamedTuple

from seqcal.report.study import Study
from seqcal.report.views import View

MOST_ABREAST = 5


class Node(NamedTuple):
    x: float
    """From 0 to 1."""
    row: int


def workflow(study: Study) -> View:
    stages = study.provenance["stages"]
    after = _without_shortcuts({name: set(stage["after"]) for name, stage in stages.items()})
    nodes = _placed(after)
    edges = [(nodes[before], nodes[name]) for name in nodes for before in sorted(after[name])]
    slowest = sorted(stages.items(), key=lambda item: -item[1]["seconds"])
    total = sum(stage["seconds"] for stage in stages.values())
    return {"nodes": nodes, "edges": edges, "stages": slowest, "total": total} if total else {}


def _without_shortcuts(after: dict[str, set[str]]) -> dict[str, set[str]]:
    """Drop each edge that a longer path implies, and any that would close a loop.

    A further seed is trained after the first one's choice, so the rules do form loops.
    """
    ancestors: dict[str, set[str]] = {}
    parents: dict[str, set[str]] = {}

    def visit(name: str, path: set[str]) -> None:
        if name not in parents:
            own = (after[name] & after.keys()) - path
            for before in sorted(own):
                visit(before, path | {before})
            further = set().union(*(ancestors[before] for before in own))
            parents[name], ancestors[name] = own - further, own | further

    # From the last rule, so that a loop is cut where it turns back.
    for name in sorted(after, key=lambda name: any(name in each for each in after.values())):
        visit(name, {name})
    return parents


def _placed(after: dict[str, set[str]]) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    order, row = TopologicalSorter(after), 0
    order.prepare()
    while ready := order.get_ready():
        pull = {name: fmean([nodes[each].x for each in after[name]] or [0.5]) for name in ready}
        layer = sorted(ready, key=lambda name: (pull[name], name))
        rows = -(-len(layer) // MOST_ABREAST)
        for place, name in enumerate(layer):
            # A crowded layer is staggered over several rows.
            nodes[name] = Node((place + rows / 2) / (len(layer) + rows - 1), row + place % rows)
        order.done(*ready)
        row += rows
    return nodes
