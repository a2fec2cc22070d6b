"""Every word that a reader leaves out is counted, by reason."""

import json

import numpy as np
import pytest

from seqcal.data.images import decode
from seqcal.errors import InputError

IGNORED = "marked to ignore"
COLUMN = "30,0,50,0,50,60,30,60"  # red near its top


@pytest.mark.parametrize(
    ("use", "old", "new", "reason"),
    [
        ("rctw", '0,"Exit"', '1,"Exit"', IGNORED),
        ("rctw", "Exit", "###", IGNORED),
        ("rects", '"ignore": 0', '"ignore": 1', IGNORED),
        ("lsvt", "false", "true", IGNORED),
        ("art", "Exit", "###", IGNORED),
        ("ic03", "Exit", "Ex", "under three characters"),
        ("ic03", "Exit", "&#163;20", "not only letters and digits"),
        ("ic13", "Exit", "Café", "not only letters and digits"),
        ("svt", 'x="10"', 'x="100"', "empty box"),
        ("ic15", "word_1.png", "word_9.png", "missing image"),
        ("art", "gt_7_0", "gt_8_0", "missing scene"),
    ],
)
def test_a_word_is_counted_under_its_reason(build, counts, use, old, new, reason):
    dataset = build(use)
    dataset.edit(old, new)
    assert counts(dataset.source()) == {"kept": 1, reason: 1}


def test_ctw_counts_its_unreadable_regions(build, counts):
    dataset = build("ctw")
    dataset.edit('"ignore": []', '"ignore": [{"polygon": [[0, 0], [9, 0], [9, 9], [0, 9]]}]')
    assert counts(dataset.source()) == {"kept": 2, IGNORED: 1}


def test_each_word_of_an_undecodable_scene_is_counted(build, counts):
    dataset = build("rects")
    dataset.write("gt_unicode/b.json", dataset.annotations.read_bytes())
    dataset.write("img/b.jpg", "not an image")
    assert counts(dataset.source()) == {"kept": 2, "undecodable scene": 2}


def test_ic13_keeps_short_words_unless_told(build, counts):
    dataset = build("ic13")
    dataset.edit("Exit", "Ex")
    assert counts(dataset.source()) == {"kept": 2}
    assert counts(dataset.source(short_words=False)) == {"kept": 1, "under three characters": 1}


def test_ic15_takes_a_subset_which_must_be_whole(build, counts, prepared):
    dataset = build("ic15")
    dataset.annotations.rename(dataset.folder / "Challenge4_Test_Task3_GT.txt")
    dataset.annotations.parent.rename(dataset.folder / "ch4_test_word_images_gt")
    item = {"img_path": "textrecog_imgs/test/word_2.png", "instances": [{"text": "Way"}]}
    dataset.write("list.json", json.dumps({"data_list": [item]}))
    source = dataset.source(split="test", subset="list.json")
    assert counts(source) == {"kept": 1, "not in the subset": 1}
    with pytest.raises(InputError, match="'IC15_1811' should have 1811"):
        prepared(source)
    with pytest.raises(ValueError, match="only for the test split"):
        dataset.source(subset="list.json")


@pytest.mark.parametrize(("use", "size"), [("svtp", 645), ("cute80", 288)])
def test_an_incomplete_test_set_is_refused(build, prepared, use, size):
    with pytest.raises(InputError, match=f"should have {size} samples, but has 2 kept"):
        prepared(build(use).source())


def test_a_vertical_line_is_turned_kept_or_dropped(build, read, counts):
    dataset = build("rctw")
    dataset.write(dataset.annotations, f'{COLUMN},0,"出口"\n{COLUMN},0,"1"')
    turned, lone = (decode(sample.data) for sample in read(dataset.source()))
    kept = decode(read(dataset.source(vertical="keep"))[0].data)
    assert kept.shape == lone.shape == (60, 20, 3)
    assert abs(turned.astype(int) - np.rot90(kept)).mean() < 5
    assert counts(dataset.source(vertical="drop")) == {"kept": 1, "vertical line": 1}
