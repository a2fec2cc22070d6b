"""Runs the commands in an empty folder."""

import pytest
from typer.testing import CliRunner

from seqcal.cli.main import app


@pytest.fixture
def seqcal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False, env={"COLUMNS": "80"})
        assert result.exit_code == 0, result.output
        return result

    return run
