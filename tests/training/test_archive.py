import shutil

import pytest

from seqcal.files import read_json
from seqcal.training.archive import train_once


class Trainer:
    """Numbers each training that really runs."""

    def __init__(self, folder):
        self.folder, self.out, self.checkpoints = folder, folder / "out", []

    def __call__(self, recipe="a", start="x", code="old", keep=False, killed=False):
        def learn(checkpoint):
            self.checkpoints.append(checkpoint.path)
            if killed:
                raise KeyboardInterrupt
            return save

        def save(into):
            into.mkdir()
            (into / "weights").write_text(str(len(self.checkpoints)))

        shutil.rmtree(self.out, ignore_errors=True)  # as Snakemake does before a job
        file = self.folder / "start"
        file.write_text(start)
        train_once(learn, recipe, [file], code, self.folder / "archive", self.out, keep)
        return int((self.out / "weights").read_text())


def test_training_is_kept_and_repeated_only_for_a_new_recipe_file_or_code(tmp_path):
    train = Trainer(tmp_path)
    asked = [{}, {}, {"recipe": "b"}, {"start": "y"}, {"code": "new"}, {}]
    assert [train(**each) for each in asked] == [1, 1, 2, 3, 4, 1]


def test_outdated_weights_are_kept_on_request_and_marked_but_never_for_another_recipe(tmp_path):
    train = Trainer(tmp_path)
    train()
    assert train(code="new", keep=True) == 1
    assert read_json(train.out / "outdated.json") == {"trained_by": "old"}
    assert train(code="new", keep=True, recipe="b") == 2
    assert train(code="new") == train(code="new", keep=True) == 3
    assert not (train.out / "outdated.json").exists()


def test_a_checkpoint_is_offered_only_to_the_same_settings_data_and_code(tmp_path):
    train = Trainer(tmp_path)
    for change in [{}, {"recipe": "b"}, {"start": "y"}, {"code": "new", "keep": True}, {}]:
        with pytest.raises(KeyboardInterrupt):
            train(**change, killed=True)
    assert train.checkpoints[0] == train.checkpoints[-1]
    assert len(set(train.checkpoints)) == 4
