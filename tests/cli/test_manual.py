"""Runs the examples of docs/audit.md, one after another."""

import re
import shlex
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "audit.md"


def test_the_examples_run_and_print_what_the_manual_shows(seqcal):
    names, commands = {}, set()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(block, names)
            continue
        for command, shown in re.findall(r"\$ seqcal (.*)\n((?:[^$].*\n)*)", block):
            printed = seqcal(*shlex.split(command)).stdout.split()
            commands.add(command.split()[0])
            for excerpt in shown.split("..."):
                assert " ".join(excerpt.split()) in " ".join(printed)
    assert commands == {"evaluate", "calibrate", "apply", "audit"}
