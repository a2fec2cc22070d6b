"""Times seqcal and its peers in turn, checks that they agree, and prints a Markdown table."""

import os
import pkgutil
import reprlib
import sys
from argparse import ArgumentParser
from fnmatch import fnmatch
from importlib import import_module
from subprocess import CalledProcessError

from benchmarks import rows, table
from benchmarks.row import Row
from benchmarks.timing import time_row


class Disagreement(Exception):
    pass


def every_row() -> list[Row]:
    modules = pkgutil.iter_modules(rows.__path__, f"{rows.__name__}.")
    return [row for module in modules for row in import_module(module.name).ROWS]


def line(row: Row, clock: str, quick: bool) -> str:
    for side in row.peers:
        if side.checkout and not os.environ.get(side.checkout):
            return table.unmeasured(row, f"skipped: set {side.checkout} to {side.name}'s checkout")
    own, *peers = time_row(row, clock, quick)
    for name, _, seconds, answer in (own, *peers):
        note = f"{row.name}: {name} took {table.duration(seconds)}, and gave {reprlib.repr(answer)}"
        print(note, file=sys.stderr)
    for peer in peers:
        if not row.agree(own.answer, peer.answer):
            raise Disagreement(f"{peer.name} gave another answer")
    return table.measured(row, own, peers, quick)


def main() -> None:
    known = every_row()
    names = ", ".join(row.name for row in known)
    parser = ArgumentParser("python -m benchmarks", description=__doc__, epilog=f"rows: {names}")
    parser.add_argument("rows", nargs="*", help="names, or patterns such as 'auroc-*'")
    parser.add_argument("--cpu", action="store_true", help="report CPU time, for a busy machine")
    parser.add_argument("--quick", action="store_true", help="use small inputs")
    asked = parser.parse_args()
    chosen = [] if asked.rows else [row for row in known if row.by_default]
    for pattern in asked.rows:
        matches = [row for row in known if fnmatch(row.name, pattern)]
        chosen += matches or parser.error(f"no row is named {pattern}; there are {names}")

    clock, lines, failed = "cpu" if asked.cpu else "wall", [], False
    for row in chosen:
        try:
            lines.append(line(row, clock, asked.quick))
        except (Disagreement, ChildProcessError, CalledProcessError) as error:
            lines.append(table.unmeasured(row, f"failed: {error}"))
            failed = True
    inputs = " on small inputs" if asked.quick else ""
    print(f"Median {'CPU' if asked.cpu else 'wall'} times{inputs}. {table.hardware()}.\n")
    print(table.HEAD, *lines, sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
