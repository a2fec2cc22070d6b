"""Makes the report from made-up tables, and reads the page."""

from html.parser import HTMLParser

import pytest

from seqcal.report.page import write_report

from .made_up_tables import Experiment


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, attributes, []

    def walk(self):
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def find(self, selector):
        """The elements within this one that match `tag`, `.class` or `#id`."""
        return [element for element in self.walk() if selector in element._selectors()]

    def texts(self, selector):
        return [element.text for element in self.find(selector)]

    def rows(self):
        return [
            [cell.text for cell in row.children if isinstance(cell, Element)]
            for row in self.find("tr")
        ]

    def row(self, name):
        """The first row with this heading, by the titles of its columns."""
        titles, *rows = self.rows()
        return next(dict(zip(titles, row, strict=False)) for row in rows if row[0] == name)

    @property
    def text(self):
        return " ".join(self._characters().split())

    def _characters(self):
        return "".join(c if isinstance(c, str) else c._characters() for c in self.children)

    def _selectors(self):
        classes = self.attributes.get("class", "").split()
        return [self.tag, f"#{self.attributes.get('id')}", *(f".{name}" for name in classes)]


class Page(HTMLParser):
    """Parses strictly: every element must be closed, and in order."""

    def __init__(self, html):
        super().__init__()
        self.open = [Element("document", {})]
        self.feed(html)
        [self.root] = self.open

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes))
        self.open[-1].children.append(element)
        if tag not in ("meta", "img"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


@pytest.fixture
def tables(tmp_path):
    """Writes the tables of `Experiment(**changes)`, and gives their folder."""

    def write(**changes):
        folder = tmp_path / "tables"
        folder.mkdir(exist_ok=True)
        Experiment(**changes).write(folder)
        return folder

    return write


@pytest.fixture
def report(tables, tmp_path):
    """Gives the parsed page for a folder of tables, or else for `Experiment(**changes)`."""

    def parse(folder=None, **changes):
        out = tmp_path / "report" / "report.html"
        write_report(folder or tables(**changes), out)
        return Page(out.read_text(encoding="utf-8")).root

    return parse
