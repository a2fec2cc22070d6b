"""Writes the report: one HTML file that needs no network."""

import shutil
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from seqcal.files import atomic
from seqcal.report.colours import palette
from seqcal.report.environment import templates
from seqcal.report.sections import SECTIONS
from seqcal.report.study import FILES, Study, read_study

SCRIPT = Path(__file__).with_name("templates") / "report.js"


def write_report(tables: Path, out: Path) -> None:
    """Report on the folder `tables`, whose files are copied beside the page `out`."""
    page = _render(read_study(tables))
    for name in FILES:
        with atomic(out.with_name(name)) as partial:
            shutil.copyfile(tables / name, partial)
    with atomic(out) as partial:
        partial.write_text(page, encoding="utf-8")


def _render(study: Study) -> str:
    sections = [
        {"name": view_of.__name__, "title": title, "view": view}
        for title, view_of in SECTIONS.items()
        if (view := view_of(study))
    ]
    page = templates().get_template("page.html")
    # The page's policy lets this very script run, and no other.
    script = SCRIPT.read_text(encoding="utf-8")
    own = {"script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
    return page.render(study=study, sections=sections, palette=palette(study.methods), **own)
