import shutil

from seqcal.training.archive import train_once


def test_training_is_kept_and_repeated_only_for_a_new_recipe_or_file(tmp_path):
    start, out, runs = tmp_path / "start", tmp_path / "out", []

    def write(folder):
        folder.mkdir()
        runs.append(folder)
        (folder / "weights").write_text(str(len(runs)))

    def weights(recipe, content):
        shutil.rmtree(out, ignore_errors=True)  # as Snakemake does before a job
        start.write_text(content)
        train_once(write, recipe, [start], tmp_path / "archive", out)
        return (out / "weights").read_text()

    asked = [("a", "x"), ("a", "x"), ("b", "x"), ("a", "y"), ("a", "x")]
    assert [weights(*each) for each in asked] == ["1", "1", "2", "3", "1"]
