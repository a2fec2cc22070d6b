"""Builds each dataset in its publisher's layout, with a red word "Exit" and a blue word "Way"."""

import io
import json

import numpy as np
import pytest
from scipy.io import savemat

from seqcal.catalog import READERS
from seqcal.data.images import encode

RED, BLUE = (255, 0, 0), (0, 0, 255)
EXIT = [[10, 10], [50, 10], [50, 30], [10, 30]]
WAY = [[60, 30], [90, 30], [90, 50], [60, 50]]
WORDS = [("Exit", EXIT), ("Way", WAY)]


def _scene():
    pixels = np.zeros((60, 100, 3), np.uint8)
    pixels[10:30, 10:50], pixels[30:50, 60:90] = RED, BLUE
    return encode(pixels)


def _crops(first, second):
    return {
        first: encode(np.full((20, 40, 3), RED, np.uint8)),
        second: encode(np.full((20, 30, 3), BLUE, np.uint8)),
    }


def _mat(**variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


def _cells(*values):
    cells = np.empty((1, len(values)), object)
    for index, value in enumerate(values):
        cells[0, index] = value
    return cells


def _synthtext(*scenes):
    names, texts, quadrilaterals = zip(*scenes, strict=True)
    boxes = [np.array(each, np.float32).transpose().squeeze() for each in quadrilaterals]
    return _mat(
        imnames=_cells(*names), txt=_cells(*map(np.array, texts)), wordBB=_cells(*boxes), charBB=0
    )


def _iiit5k(*entries):
    return _mat(trainCharBound=np.array(list(entries), [("ImgName", "O"), ("chars", "O")]))


def _tagset(image):
    return (
        f'<?xml version="1.0" encoding="ISO-8859-1"?><tagset><image><imageName>{image}</imageName>'
        '<taggedRectangles><taggedRectangle x="10.0" y="10" width="40" height="20"><tag>Exit</tag>'
        '</taggedRectangle><taggedRectangle x="60" y="30" width="30" height="20"><tag>Way</tag>'
        "</taggedRectangle></taggedRectangles></image></tagset>"
    )


def _icdar(folder):
    labels = '\ufeffword_1.png, "Exit"\r\nword_2.png, "Way"\r\n'
    return {f"{folder}/gt.txt": labels, **_crops(f"{folder}/word_1.png", f"{folder}/word_2.png")}


def _regions(words):
    return [dict(transcription=text, points=points, illegibility=False) for text, points in words]


def _ctw():
    halves = [[10, 10], [30, 10], [30, 30], [10, 30]], [[30, 10], [50, 10], [50, 30], [30, 30]]
    lines = [
        [dict(text="Ex", polygon=halves[0]), dict(text="it", polygon=halves[1])],
        [dict(text="Way", polygon=WAY[1:] + WAY[:1])],
    ]
    return json.dumps(dict(file_name="0000172.jpg", annotations=lines, ignore=[])) + "\n"


TRAIN = {"split": "train"}
# Each reader's keys and files. The annotation file comes first.
LAYOUTS = {
    "synth90k": (
        TRAIN,
        {
            "annotation_train.txt": "./1/2/1_Exit_70.jpg 70\n./1/2/2_Way_9.jpg 9",
            **_crops("1/2/1_Exit_70.jpg", "1/2/2_Way_9.jpg"),
        },
    ),
    "synthtext": (
        {},
        {"gt.mat": _synthtext(("8/a.jpg", ["Exit\n Way "], [EXIT, WAY])), "8/a.jpg": _scene()},
    ),
    "iiit5k": (
        TRAIN,
        {
            "trainCharBound.mat": _iiit5k(("train/1_1.png", "Exit"), ("train/1_2.png", "Way")),
            **_crops("train/1_1.png", "train/1_2.png"),
        },
    ),
    "svt": (TRAIN, {"train.xml": _tagset("img/a.jpg"), "img/a.jpg": _scene()}),
    "ic03": (
        TRAIN,
        {"SceneTrialTrain/words.xml": _tagset("day/a.JPG"), "SceneTrialTrain/day/a.JPG": _scene()},
    ),
    "ic13": (TRAIN, _icdar("Challenge2_Training_Task3_Images_GT")),
    "ic15": (TRAIN, _icdar("ch4_training_word_images_gt")),
    "svtp": ({}, {"gt.txt": "a.jpg Exit\nb.jpg Way\n", **_crops("par1/a.jpg", "par1/b.jpg")}),
    "cute80": (
        {},
        {
            "test_label.txt": "timage/001.jpg Exit 1 Exit\ntimage/002.jpg Way 1 Way\n",
            **_crops("timage/001.jpg", "timage/002.jpg"),
        },
    ),
    "rctw": (
        {},
        {
            "train_gts/image_0.txt": (
                '\ufeff10,10,50,10,50,30,10,30,0,"Exit"\r\n60,30,90,30,90,50,60,50,0,"Way"\r\n'
            ),
            "train_images/image_0.jpg": _scene(),
        },
    ),
    "rects": (
        {},
        {
            "gt_unicode/a.json": json.dumps(
                {
                    "chars": [],
                    "lines": [
                        dict(transcription=text, points=np.ravel(points).tolist(), ignore=0)
                        for text, points in WORDS
                    ],
                }
            ),
            "img/a.jpg": _scene(),
        },
    ),
    "lsvt": (
        {},
        {
            "train_full_labels.json": json.dumps({"gt_7": _regions(WORDS)}),
            "train_full_images_1/gt_7.jpg": _scene(),
        },
    ),
    "art": (
        {},
        {
            "train_task2_labels.json": json.dumps(
                {"gt_7_0": _regions(WORDS[:1]), "gt_7_1": _regions(WORDS[1:])}
            ),
            "train_task2_images/gt_7_0.jpg": _scene(),
            "train_task2_images/gt_7_1.jpg": _scene(),
        },
    ),
    "ctw": (TRAIN, {"train.jsonl": _ctw(), "images-trainval/0000172.jpg": _scene()}),
}


class Dataset:
    def __init__(self, root, use):
        self.use, self.folder = use, root / use
        self.keys, self.files = LAYOUTS[use]
        for name, content in self.files.items():
            self.write(name, content)
        self.annotations, *self.images = (self.folder / name for name in self.files)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def edit(self, old, new):
        content = self.annotations.read_bytes()
        assert old.encode() in content
        self.annotations.write_bytes(content.replace(old.encode(), new.encode(), 1))

    def source(self, **keys):
        return READERS.load(self.use)(path=self.use, **self.keys | keys)


@pytest.fixture
def build(tmp_path):
    return lambda use: Dataset(tmp_path, use)


@pytest.fixture(params=[use for use in READERS.entries if ".publishers." in READERS[use].target])
def each_dataset(request, build):
    return build(request.param)


@pytest.fixture
def synthtext_mat():
    """Gives gt.mat for some scenes, each a name, strings of words, and their quadrilaterals."""
    return _synthtext


@pytest.fixture
def iiit5k_mat():
    return _iiit5k


@pytest.fixture
def counts(prepared):
    """Gives what becomes of a source's samples as training data."""
    return lambda source: {
        why: count for (_, why), count in prepared(source, split="train").outcomes.items()
    }
