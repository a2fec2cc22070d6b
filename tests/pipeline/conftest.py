"""Runs the tiny experiment once, from a copy of the package that tests may edit."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results" / "tiny"

    def seqcal(self, *arguments):
        command = [
            sys.executable,
            "-c",
            "from seqcal.cli.main import main; main()",
            *map(str, arguments),
        ]
        environment = os.environ | {"PYTHONPATH": str(self.folder / "checkout" / "src")}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def run(self, *arguments):
        """The number of jobs of each rule."""
        done = self.seqcal("run", *arguments)
        output = done.stdout + done.stderr
        assert done.returncode == 0, output[-4000:]
        return Counter(re.findall(r"^(?:local)?rule (\w+):$", output, re.MULTILINE))

    @contextmanager
    def edited(self, name, old, new):
        path = self.folder / name
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new, 1))
        try:
            yield
        finally:
            path.write_text(original)


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "a folder with spaces"
    for part in ("src", "workflow", "envs"):
        shutil.copytree(ROOT / part, folder / "checkout" / part)
    shutil.copy(ROOT / "Snakefile", folder / "checkout")
    shutil.copy(Path(__file__).with_name("tiny.yaml"), folder / "config.yaml")
    project = Project(folder)
    project.run()
    return project


@pytest.fixture
def copy(project, tmp_path):
    """For a test that runs jobs."""
    return Project(shutil.copytree(project.folder, tmp_path / "copy", symlinks=True))
