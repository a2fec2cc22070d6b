"""The formats' peculiarities, and what is said of damaged files."""

import io
import json

import pytest
from PIL import Image

from seqcal.data.images import decode
from seqcal.errors import InputError

SQUARE = [[10, 10], [30, 10], [30, 30], [10, 30]]


@pytest.mark.parametrize(
    ("use", "written", "label"),
    [
        ("ic15", r"\"$5,50\" à", '"$5,50" à'),
        ("rctw", '金氏,"眼镜"', '金氏,"眼镜"'),
        ("svtp", "New York", "New York"),
        ("svt", "A&amp;B", "A&B"),
    ],
)
def test_a_label_may_hold_separators_and_quotes(build, read, use, written, label):
    dataset = build(use)
    dataset.edit("Exit", written)
    assert read(dataset.source())[0].label == label


def test_cute80_takes_corrected_labels(build, read):
    dataset = build("cute80")
    item = {"img_path": "textrecog_imgs/test/002.jpg", "instances": [{"text": "Wax"}]}
    dataset.write("textrecog_test.json", json.dumps({"data_list": [item]}))
    (sample,) = read(dataset.source(corrected=True))
    assert (sample.label, sample.data) == ("Wax", dataset.images[1].read_bytes())


def test_synthtext_reads_one_word_and_several_strings(build, read, synthtext_mat):
    dataset = build("synthtext")
    dataset.write("8/b.jpg", dataset.images[0].read_bytes())
    wide = [[0, 0], [50, 0], [50, 10], [0, 10]]
    scenes = ("8/a.jpg", ["one"], [wide]), ("8/b.jpg", ["a\nb", "longer"], [SQUARE, wide, SQUARE])
    dataset.write("gt.mat", synthtext_mat(*scenes))
    found = [(each.label, decode(each.data).shape[1]) for each in read(dataset.source())]
    assert found == [("one", 50), ("a", 20), ("b", 50), ("longer", 20)]


def test_a_scene_is_not_turned_by_its_exif_tag(build, read):
    dataset = build("rctw")
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(io.BytesIO(dataset.images[0].read_bytes())).save(dataset.images[0], exif=exif)
    assert decode(read(dataset.source())[0].data)[..., 0].mean() > 200


@pytest.mark.parametrize(
    ("use", "old", "new", "message"),
    [
        ("synth90k", "_Way_", "", r"annotation_train.txt, line 2: expected a line like"),
        ("ic13", '"Way"', '"Way', r"gt.txt, line 2: expected .* double quotes"),
        ("svt", 'x="60"', 'x="sixty"', r"train.xml, image 1, box 2: expected numbers"),
        ("svt", "<tag>Way</tag>", "", r"train.xml, image 1, box 2: its <tag> is missing"),
        ("svt", "img/a.jpg", "", r"train.xml, image 1: the image has no name"),
        ("ic03", "</tagset>", "", r"words.xml: not readable XML: .* line 1"),
        ("rctw", "60,30,", "60,", r"image_0.txt, line 2: expected eight coordinates"),
        ("rects", "[60, 30, ", "[", r"a.json, at lines.1.points: .* at least 8"),
        ("lsvt", '"points"', '"dots"', r"labels.json, at gt_7.0.points: Field required"),
        ("ctw", '"Way"', "3", r"train.jsonl, line 1, at annotations.1.0.text: .* string"),
    ],
)
def test_a_fault_is_named_with_its_place(build, read, use, old, new, message):
    dataset = build(use)
    dataset.edit(old, new)
    with pytest.raises(InputError, match=message):
        read(dataset.source())


def test_synthtext_refuses_words_without_boxes(build, read, synthtext_mat):
    dataset = build("synthtext")
    dataset.write("gt.mat", synthtext_mat(("8/a.jpg", ["two words"], [SQUARE])))
    with pytest.raises(InputError, match=r"gt.mat, image 1: txt has 2 words, and wordBB 1"):
        read(dataset.source())


def test_a_matlab_file_of_another_dataset_is_refused(build, read):
    dataset = build("synthtext")
    dataset.write("gt.mat", build("iiit5k").annotations.read_bytes())
    with pytest.raises(InputError, match=r"gt.mat: the variable 'imnames' is missing"):
        read(dataset.source())


def test_an_empty_list_is_refused(build, read):
    dataset = build("synth90k")
    dataset.write(dataset.annotations, "")
    with pytest.raises(InputError, match=r"annotation_train.txt: it lists no image"):
        read(dataset.source())


def test_a_scene_without_its_annotation_file_is_refused(build, read):
    dataset = build("rects")
    dataset.write("img/b.jpg", dataset.images[0].read_bytes())
    with pytest.raises(InputError, match=r"gt_unicode/b.json: no such annotation file"):
        read(dataset.source())


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize(
    ("use", "name"),
    [
        ("synth90k", "./1/2/2_Way"),
        ("svt", "img/a.jpg"),
        ("ic15", "word_1.png"),
        ("svtp", "a.jpg"),
        ("cute80", "timage/001.jpg"),
        ("lsvt", "gt_7"),
        ("ctw", "0000172.jpg"),
    ],
)
def test_a_path_cannot_leave_its_folder(tmp_path, build, read, use, name, absolute):
    dataset = build(use)
    dataset.edit(name, f"{tmp_path if absolute else 'a/../..'}/{name}")
    with pytest.raises(InputError, match="leaves its folder"):
        read(dataset.source())


def test_a_path_in_a_matlab_file_cannot_leave_its_folder(build, read, synthtext_mat, iiit5k_mat):
    contents = {
        "synthtext": synthtext_mat(("../a.jpg", ["one"], [SQUARE])),
        "iiit5k": iiit5k_mat(("train/../../a.png", "one")),
    }
    for use, content in contents.items():
        dataset = build(use)
        dataset.write(dataset.annotations, content)
        with pytest.raises(InputError, match=r" 1: the path .* leaves its folder"):
            read(dataset.source())
