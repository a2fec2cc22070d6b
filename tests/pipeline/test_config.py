import os
import re
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from seqcal.errors import InputError
from seqcal.pipeline.config import read_config
from seqcal.pipeline.download_plan import DownloadPlan
from seqcal.pipeline.environment import variables
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.plan import Plan

ROOT = Path(__file__).parents[2]
WORDS = "benchmarks.words."


def tiny(place=None, value=None):
    config = yaml.safe_load(Path(__file__).with_name("tiny.yaml").read_text())
    if place:
        *parents, key = place.split(".")
        holder = config
        for parent in parents:
            holder = holder[parent]
        holder[key] = value
    return config


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (WORDS + "calibrators", {"platt": {"methods": "nl"}}, "platt.methods: 'nl' is not listed"),
        (WORDS + "calibrators", {"platt": {"method": "nll"}}, "did you mean 'methods'?"),
        ("sead", 1, "my.yaml: unknown key 'sead'; did you mean 'seed'?"),
        ("seed", True, "'seed' takes a number"),
        ("device", "cude", "device: 'cude' is not valid; did you mean 'cuda'?"),
        ("name", "../up", "name: '../up' names a folder"),
        ("name", "cache", "shared by all experiments"),
        (WORDS + "base.sample", 5, "words.base: unknown key 'sample'; did you mean 'samples'?"),
        (WORDS + "base.samples", -1, "base.samples: input should be greater than 0 (given: -1)"),
        (WORDS + "base", None, "models.small-attention: give its 'weights', or a 'base'"),
        (WORDS + "finetune", {}, "finetune.samples: this key is required"),
        (WORDS + "methods.psr", None, "unknown method 'psr'; did you mean 'pssr'?"),
        (WORDS + "methods.pssr.alfa", 1, "methods.pssr: unknown key 'alfa'; did you mean 'alpha'?"),
        (WORDS + "methods.pssr.alpha", [1, -2], "methods.pssr.alpha: input should be greater"),
        (WORDS + "methods.pssr.alpha", [], "'alpha' lists no value"),
        (WORDS + "methods.pssr.hardness", "targt", "did you mean 'target'?"),
        (WORDS + "methods.base", {"use": "nll"}, "the results always include 'base'"),
        (WORDS + "methods.mine", {"use": "absent:Loss"}, "cannot find the module 'absent'"),
        (WORDS + "methods.fl", None, "models.small-ctc: there is no CTC form of fl"),
        (WORDS + "models.small-ctc.skip", ["casl"], "'casl' is not listed; did you mean 'casls'?"),
        (WORDS + "models.trba", {"size": "reduce"}, "did you mean 'reduced'?"),
        (WORDS + "models.trba", {"weights": "gone.pth"}, "gone.pth: the weights of 'trba' are not"),
        (WORDS + "models", ["small-attention"], "perception strings need a CTC model"),
        (WORDS + "methods.mine", {"use": "seqcal.losses.fl:Focl"}, "did you mean 'Focal'?"),
        (WORDS + "methods.mine", {"use": "my.Loss"}, "write one of your own as 'my:Loss'"),
        (WORDS + "methods.nll.mined", True, "only for a loss of your own"),
        (WORDS + "severity", "3", "write it without quotes"),
        (WORDS + "data.train.name", "mono", "train and test both take the rendered words"),
        (WORDS + "corruptions", "splatter", "did you mean 'spatter'?"),
        (WORDS + "severity", 7, "severity: 7 is not valid"),
        (WORDS + "max_error", 5, "max_error: "),
        (WORDS + "analyses.uncertainty.methods", "nl", "did you mean 'nll'?"),
        (WORDS + "analyses.uncertainty.corruptions", "fog", "'fog' is not listed"),
        (WORDS + "symbols", "abca", "'a' is listed twice"),
        (WORDS + "data.train.fonts", ["DejaVuSanz"], "did you mean 'DejaVuSans'?"),
        (WORDS + "data.train.cont", 3, "data.train.0: unknown key 'cont'; did you mean 'count'?"),
        (WORDS + "data.validation", {"use": "lmdb", "path": "gone"}, "is data_root right?"),
        (WORDS + "analyses.mix.hard", "Mona", "no test set is 'Mona'; did you mean 'mono'?"),
    ],
)
def test_a_fault_is_refused_by_name_before_any_job(place, value, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Plan(tiny(place, value), "my.yaml")


def test_a_corruption_that_needs_imgaug_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "imgaug", None)
    experiment = read_config(tiny(WORDS + "corruptions", ["spatter", "fog"]), "my.yaml")
    with pytest.raises(InputError, match="'fog' needs imgaug"):
        variables(experiment, conda=False)


def test_a_number_with_an_exponent_reaches_a_users_loss_as_a_number():
    config = tiny(
        WORDS + "methods.mine", yaml.safe_load("{use: 'seqcal.losses.fl:Focal', gamma: 1e-3}")
    )
    assert read_config(config, "").benchmarks["words"].methods["mine"].options == {"gamma": [0.001]}


def test_weights_replaced_by_an_older_file_are_imported_again(tmp_path):
    weights, names = tmp_path / "given.pth", {"benchmark": "words", "model": "trba"}
    config = tiny(WORDS + "models.trba", {"weights": str(weights)})
    weights.write_text("new")
    before = Plan(config, "").imported.code(names)
    weights.write_text("old")
    os.utime(weights, (0, 0))
    assert Plan(config, "").imported.code(names) != before


def test_a_grid_defaults_to_the_papers_and_a_number_has_one_spelling():
    config = tiny(WORDS + "methods.mdca", {"beta": [5, "1e1", 5.0]})
    config["benchmarks"]["words"]["models"]["small-ctc"]["skip"].append("mdca")
    settings = read_config(config, "").benchmarks["words"].methods["mdca"].settings
    assert list(settings) == [f"beta={b}.0+gamma={g}.0" for b in (5, 10) for g in (1, 2, 3)]


@pytest.mark.parametrize(
    "path", [ROOT / "config.yaml", *sorted(ROOT.glob("config/*.yaml"))], ids=lambda path: path.name
)
def test_each_shipped_config_holds_the_papers_ten_methods(path):
    experiment = read_config(yaml.safe_load(path.read_text()), path.name)
    ten = {"nll", "bs", "ls", "fl", "er", "mbls", "mdca", "gls", "casls", "pssr"}
    assert any(ten <= set(benchmark.methods) for benchmark in experiment.benchmarks.values())


@pytest.mark.skipif("SEQCAL_DATA" not in os.environ, reason="SEQCAL_DATA names no real data")
def test_the_workstation_config_finds_its_data_and_downloads_nothing():
    config = yaml.safe_load((ROOT / "config/workstation.yaml").read_text())
    experiment = read_config(config | {"data_root": os.environ["SEQCAL_DATA"]}, "")
    plan, data = DownloadPlan(experiment, Layout("any")), experiment.benchmarks["english"].data
    for readers, count in ((data.validation, 7661), (data.test, 8532)):
        parts = (part for each in map(plan.place, readers) for part in each.source.parts(each.root))
        assert sum(1 for part in parts for _ in part()) == count
    assert not plan.downloads


def test_the_conda_environment_has_all_that_the_jobs_import():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = yaml.safe_load((ROOT / "envs/seqcal.yaml").read_text())["dependencies"][-1]["pip"]
    unlisted = {re.split("[>=]", each)[0] for each in set(project["dependencies"]) - set(listed)}
    assert unlisted == {"pyyaml", "rich", "snakemake", "typer"}
