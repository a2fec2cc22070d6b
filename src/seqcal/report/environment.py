"""The templates, set up alike for every page."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension

from seqcal.report.colours import colour
from seqcal.report.formats import FILTERS


class _Unindent(Extension):
    """Keeps the templates' indentation out of the page, where loops would multiply it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("seqcal.report"),
        extensions=[_Unindent],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters.update(FILTERS, colour=colour)
    return environment
