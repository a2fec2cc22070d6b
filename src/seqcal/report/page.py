"""Writes the report: one HTML file that needs no network and no scripts."""

import re
import shutil
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension

from seqcal.files import atomic
from seqcal.report.colours import colour, palette
from seqcal.report.formats import FILTERS
from seqcal.report.sections import SECTIONS
from seqcal.report.study import FILES, Study, read_study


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
    page = _templates().get_template("page.html")
    return page.render(study=study, sections=sections, palette=palette(study.methods))


class _Unindent(Extension):
    """Keeps the templates' indentation out of the page, where loops would multiply it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("seqcal.report"),
        extensions=[_Unindent],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.filters.update(FILTERS, colour=colour)
    return templates
