"""Each YAML example is a config, or a piece of one, that seqcal accepts."""

from pathlib import Path

import pytest
import yaml

from seqcal.pipeline.config import Experiment, read_config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [str(page.relative_to(ROOT)) for page in PAGES if "```yaml" in page.read_text("utf-8")]
)
def test_the_examples_are_valid(page, blocks, tmp_path, monkeypatch):
    (tmp_path / "my_loss.py").write_text(blocks("docs/extending.md", "python")[0])
    monkeypatch.syspath_prepend(tmp_path)
    for example in map(yaml.safe_load, blocks(page, "yaml")):
        words = {
            "data": {
                split: {"use": "folder", "path": split} for split in ("train", "validation", "test")
            },
            "models": ["small-ctc"],
            "base": {"samples": 1000},
            "finetune": {"samples": 100},
            "methods": ["nll", "pssr"],
            "mining": {"perception": 0},
            "corruptions": ["gaussian_blur"],
        }
        config = {"name": "example", "benchmarks": {"words": words}}
        for key, value in example.items():
            (config if key in Experiment.model_fields else words)[key] = value
        assert read_config(config, page).benchmarks
