"""The manual's results are those of the committed report, which is that of the committed config."""

import re
from pathlib import Path

import pytest
import yaml

from checks.quote_results import PLACE, TABLES, quoted, workstation

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def results():
    return workstation()


def test_the_tables_agree_with_the_report(pages, results):
    assert {name for text in pages.values() for name, _ in PLACE.findall(text)} == set(TABLES)
    for text in pages.values():
        assert quoted(text, results) == text, "run python -m checks.quote_results"


def test_the_report_is_of_the_committed_config_with_nothing_kept_or_lost(results):
    config = yaml.safe_load((ROOT / "config/workstation.yaml").read_text("utf-8"))
    assert yaml.safe_load(results.provenance["config"]) == config
    assert not results.provenance["outdated"]


def test_the_report_is_small_and_its_only_images_are_rendered(results):
    page = (ROOT / "reports/workstation/report.html").read_bytes()
    assert len(page) < 10**7
    shown = {image.decode() for image in re.findall(rb'data:image/\w+;base64,([^"]+)', page)}
    rendered = [model for model in results.models if model.benchmark["synthetic_test"]]
    assert shown <= {row["jpeg"] for model in rendered for row in model.gallery}
    assert not any(model.gallery for model in results.models if model not in rendered)
