import ast
import re
from pathlib import Path

from seqcal.ownership import PACKAGE


def imported_packages(package):
    for path in (PACKAGE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("seqcal."):
                yield node.module.split(".")[1]


def test_no_package_of_the_core_imports_from_a_later_row(pages):
    page = pages[Path(__file__).parents[2] / "docs/architecture.md"]
    core = page[page.index("## The scoring core") : page.index("## Learning")]
    rows = [re.findall(r"`(\w+)`", cell) for cell in re.findall(r"^\| (`.*?) \|", core, re.M)]
    assert rows[-1] == ["cli"]
    for place, row in enumerate(rows):
        later = {"stages", "pipeline"}.union(*rows[place + 1 :])
        for package in row:
            assert not later & set(imported_packages(package)), package
