"""What a change reruns, by Snakemake's own dry run."""

import shutil

import pytest

CODE = "checkout/src/seqcal/"
TRAINING = ("prepare", "train_base", "train_language_model", "mine_perception", "finetune")


def training_jobs(jobs):
    return {rule: jobs[rule] for rule in TRAINING if jobs[rule]}


def test_nothing_reruns_after_a_comment_or_a_change_of_machine(project):
    machine = (
        "device=cpu",
        "data_root=elsewhere",
        "threads=2",
        "processes=2",
        "checkpoint_seconds=9",
    )
    with project.edited(CODE + "losses/pssr.py", '"""Perception', '# New\n"""Edited. Perception'):
        assert not project.run("--dry-run", "--config", *machine)


def test_a_template_redraws_only_the_report(project):
    with project.edited(CODE + "report/templates/layout.html", "<body", "<body hidden"):
        assert project.run("--dry-run") == {"report": 1, "all": 1}


def test_a_new_promise_reruns_nothing_that_runs_a_model(project):
    with project.edited("config.yaml", "    corruptions:", "    max_error: 0.1\n    corruptions:"):
        jobs = project.run("--dry-run")
    once = {"describe": 1, "report": 1, "all": 1}
    assert jobs == {"certify": 8, "audit": 2, "illustrate": 2, "collect": 6, **once}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (CODE + "losses/casls.py", "= 0.05", "= 0.06", {"finetune": 1}),
        (CODE + "errors.py", "did you mean", "perhaps", {}),
        (CODE + "alignment.py", "= 2, 1", "= 1, 1", {"finetune": 1}),
        (CODE + "study/measure.py", '"cer"', '"ter"', {}),
        # Only the further seed waits for its method's choice, and then comes from the archive.
        (CODE + "recipe/ngrams.py", "ORDER = 6", "ORDER = 5", {"finetune": 1}),
        (CODE + "catalog.py", '"nll": E', '"new": Entry("a:b"), "nll": E', {}),
        ("config.yaml", "[0.5, 2]", "[0.5, 2, 3]", {"finetune": 2}),
        ("config.yaml", "[spatter]", "[spatter, saturate]", {}),
    ],
)
def test_an_edit_retrains_only_what_it_can_change(project, name, old, new, expected):
    with project.edited(name, old, new):
        assert training_jobs(project.run("--dry-run")) == expected


def test_a_changed_metric_measures_again_and_runs_no_model(project):
    with project.edited(CODE + "metrics/summary.py", "\ndef ", "\nEDITED = 1\n\n\ndef "):
        jobs = project.run("--dry-run")
    assert jobs["measure"] == 8 and jobs["compare"] == 2 and jobs["report"]
    assert not training_jobs(jobs) and not jobs["infer_test"] and not jobs["calibrate"]
    assert jobs["measure_check"] == 2 and not jobs["infer_check"]


def test_a_changed_loss_or_grid_reaches_the_report_through_its_own_runs_alone(project):
    for edit, runs in [
        ((CODE + "losses/casls.py", "= 0.05", "= 0.06"), 1),
        (("config.yaml", "[0.5, 2]", "[0.5]"), 2),
    ]:
        with project.edited(*edit):
            jobs = project.run("--dry-run")
        assert jobs["calibrate"] == jobs["infer_test"] == jobs["measure"] == runs and jobs["report"]


def test_a_new_seed_retrains_but_keeps_the_data(project):
    jobs = project.run("--dry-run", "--config", "seed=7")
    assert jobs["train_base"] == 2 and jobs["finetune"] == 8 and jobs["measure"] == 8
    assert not jobs["prepare"] and not jobs["corrupt"]


def test_results_without_their_records_are_checked_again_but_not_retrained(copy):
    shutil.rmtree(copy.folder / ".snakemake")
    jobs = copy.run("--config", "seed=0", "--", "results/tiny/weights/words/small-ctc/base")
    assert jobs == {"train_base": 1}
    assert "has run before" in (copy.results / "logs/train_base/words/small-ctc.log").read_text()
