"""Snakemake, from archives on a loopback server to prepared stores."""

import shutil
from pathlib import Path

import pytest
import yaml

from seqcal.data.store import Store

from ..data.download.mirror import labels, publish
from ..data.download.server import serve
from .conftest import ROOT, Project

DATA = {
    "train": [{"use": "synth90k", "split": "train"}, {"use": "synthtext"}],
    "validation": {"use": "svt", "split": "train"},
    "test": {"use": "svt", "split": "test"},
}


@pytest.fixture
def configured(tmp_path):
    def make(data, **keys):
        project = Project(tmp_path / "a folder with spaces")
        project.folder.mkdir(exist_ok=True)
        if not (checkout := project.folder / "checkout").exists():
            checkout.symlink_to(ROOT)
        config = yaml.safe_load(Path(__file__).with_name("tiny.yaml").read_text()) | keys
        config["benchmarks"]["words"] |= {"data": data, "analyses": {}}
        (project.folder / "config.yaml").write_text(yaml.safe_dump(config))
        return project

    return make


def test_stores_come_from_archives_and_a_second_run_does_nothing(configured, tmp_path):
    checksums = publish(tmp_path / "mirror", "synthtext", "svt")
    with serve(tmp_path / "mirror") as server:
        project = configured(DATA, mirror=server.url, checksums=checksums)
        publish(project.folder / "data", "synth90k")
        server.faults["svt/svt.zip"] = ["cut"]
        assert project.run("data") == {"download": 2, "unpack": 3, "prepare": 3, "data": 1}
    assert sorted(server.asked) == ["svt/svt.zip", "svt/svt.zip", "synthtext/SynthText.zip"]
    (train,) = project.folder.glob("results/cache/data/train-*")
    words = labels("synth90k", "train") + labels("synthtext", "train")
    assert [sample.label for sample in Store(train)] == [word.lower() for word in words]

    # Neither another mirror nor clearing the large files away makes work.
    for kind in ("downloads", "unpacked"):
        shutil.rmtree(project.folder / "results/cache" / kind)
    configured(DATA, mirror=f"{server.url}/moved", checksums=checksums)
    assert not project.run("data", "--dry-run")


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_missing_files_are_listed_once_before_any_job(configured, flags):
    """All of these files are manual, so no publisher could be contacted."""
    splits = {split: {"use": "fudan", "split": split} for split in ("validation", "test")}
    project = configured(splits | {"train": {"use": "synthtext"}})
    done = project.seqcal("run", *flags)
    output = done.stdout + done.stderr
    for path in ("synthtext/SynthText.zip", "fudan/fudan_scene.zip"):
        assert output.count(f"put at: data/{path}") == 1
    assert "Traceback" not in output
    assert (done.returncode == 0) == ("rule report:" in output) == bool(flags)
    assert not (project.folder / "results/cache").exists()
