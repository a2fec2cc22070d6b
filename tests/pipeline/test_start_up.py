"""What a job does before its work."""

import subprocess
import sys

import pytest

WITHOUT_TORCH = """
    analyse_mix audit certify collect compare corrupt count_confusions count_ngrams describe
    download measure measure_check measure_sweeps prepare quote_paper report summarize unpack
"""
STAGE = """
import gc
from seqcal.stages.command import run
print(gc.isenabled())
run(lambda: print(gc.isenabled()))
"""


def python(code, *arguments):
    return subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).split()


def test_a_stage_that_runs_no_model_imports_neither_torch_nor_scipy():
    imports = "".join(f"import seqcal.stages.{stage};" for stage in WITHOUT_TORCH.split())
    modules = python(f"{imports} import sys; print(*sys.modules)")
    assert {"torch", "scipy", "numpy"}.intersection(modules) == {"numpy"}


@pytest.mark.parametrize(("word", "while_importing"), [("seqcal.stages.a", "False"), ("a", "True")])
def test_garbage_collection_pauses_only_for_a_jobs_imports(word, while_importing):
    assert python(STAGE, "--label", word) == [while_importing, "True"]
