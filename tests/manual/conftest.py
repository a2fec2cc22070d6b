"""The manual's pages, and the examples in them."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def pages():
    paths = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]
    return {path: path.read_text("utf-8") for path in paths}


@pytest.fixture(scope="session")
def blocks(pages):
    def of(page, language):
        return re.findall(rf"```{language}\n(.*?)```", pages[ROOT / page], re.DOTALL)

    return of
