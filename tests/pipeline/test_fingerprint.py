import os
import subprocess
import sys

import pytest

LOSS = '"""A loss."""\nfrom .util import scale\n\n\ndef loss(x):\n    return scale * x  # why\n'
FILES = {"mine/__init__.py": "", "mine/loss.py": LOSS, "mine/util.py": "import shared\nscale = 2\n"}
PRINT = "from seqcal.pipeline.fingerprint import *; print(fingerprint('mine.loss:loss'))"


def fingerprint_of(folder, changes):
    (folder / "mine").mkdir(parents=True)
    for name, text in {**FILES, "shared.py": "a = 1", "mine/other.py": "b = 1", **changes}.items():
        (folder / name).write_text(text)
    return subprocess.check_output(
        [sys.executable, "-c", PRINT], cwd="/", env=os.environ | {"PYTHONPATH": str(folder)}
    )


@pytest.mark.parametrize(
    ("changes", "differs"),
    [
        ({"mine/loss.py": LOSS.replace("why", "because").replace("A loss", "Mine")}, False),
        ({"mine/loss.py": LOSS.replace("scale * x", "(scale\n * x)")}, False),
        ({"mine/other.py": "b = 2"}, False),
        ({"mine/loss.py": LOSS.replace("*", "/")}, True),
        ({"mine/util.py": "import shared\nscale = 3\n"}, True),
        ({"shared.py": "a = 2"}, True),
        ({"mine/__init__.py": "c = 3"}, True),
    ],
)
def test_it_follows_imports_and_ignores_comments(changes, differs, tmp_path):
    before, after = fingerprint_of(tmp_path / "a", {}), fingerprint_of(tmp_path / "b", changes)
    assert (before != after) == differs


def test_a_job_refuses_code_that_was_edited_after_the_run_was_planned(tmp_path):
    (tmp_path / "mine.py").write_text("loss = 1")
    edited = (tmp_path / "mine.py").stat().st_mtime

    def load(planned_at):
        command = [sys.executable, "-c", "from seqcal.catalog import *; METHODS.load('mine:loss')"]
        environment = os.environ | {"SEQCAL_PLANNED_AT": str(planned_at)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    assert load(edited + 0.001).returncode == 0
    assert "mine.py was edited after this run began" in load(edited - 0.001).stderr
