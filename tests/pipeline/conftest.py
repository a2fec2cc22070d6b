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
    def __init__(self, folder, name="tiny"):
        self.folder, self.name = folder, name
        self.results = folder / "results" / name

    def seqcal(self, *arguments):
        return self._call(subprocess.run, arguments, capture_output=True, text=True)

    def start(self, *arguments):
        return self._call(subprocess.Popen, arguments)

    def _call(self, call, arguments, **options):
        command = [sys.executable, "-c", "from seqcal.cli.main import main; main()"]
        environment = os.environ | {"PYTHONPATH": str(self.folder / "checkout" / "src")}
        environment["OMP_WAIT_POLICY"] = "PASSIVE"  # threads that spin would starve other tests
        return call([*command, *map(str, arguments)], cwd=self.folder, env=environment, **options)

    def copied_to(self, folder):
        return Project(shutil.copytree(self.folder, folder, symlinks=True), self.name)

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
def new_project():
    def make(folder, name):
        for part in ("src", "workflow", "envs"):
            shutil.copytree(ROOT / part, folder / "checkout" / part)
        shutil.copy(ROOT / "Snakefile", folder / "checkout")
        shutil.copy(Path(__file__).with_name(f"{name}.yaml"), folder / "config.yaml")
        return Project(folder, name)

    return make


@pytest.fixture(scope="session")
def project(new_project, tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("run") / "a folder with spaces", "tiny")
    project.run()
    return project


@pytest.fixture
def copy(project, tmp_path):
    """For a test that runs jobs."""
    return project.copied_to(tmp_path / "copy")
