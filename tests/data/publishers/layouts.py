"""Builds each dataset in its publisher's layout, with a red word "Exit" and a blue word "Way"."""

import io
import json

import numpy as np
from scipy.io import savemat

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


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


def _cells(*values):
    cells = np.empty((1, len(values)), object)
    for index, value in enumerate(values):
        cells[0, index] = value
    return cells


def synthtext(*scenes):
    names, texts, quadrilaterals = zip(*scenes, strict=True)
    boxes = [np.array(each, np.float32).transpose().squeeze() for each in quadrilaterals]
    return mat(
        imnames=_cells(*names), txt=_cells(*map(np.array, texts)), wordBB=_cells(*boxes), charBB=0
    )


def iiit5k(*entries, split="train"):
    listed = np.array(list(entries), [("ImgName", "O"), ("chars", "O")])
    return mat(**{f"{split}CharBound": listed})


def tagset(image, words=WORDS):
    boxes = "".join(
        f'<taggedRectangle x="{x}" y="{y}.0" width="{right - x}" height="{bottom - y}">'
        f"<tag>{text}</tag></taggedRectangle>"
        for text, ((x, y), _, (right, bottom), _) in words
    )
    return (
        f'<?xml version="1.0" encoding="ISO-8859-1"?><tagset><image><imageName>{image}</imageName>'
        f"<taggedRectangles>{boxes}</taggedRectangles></image></tagset>"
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
        {"gt.mat": synthtext(("8/a.jpg", ["Exit\n Way "], [EXIT, WAY])), "8/a.jpg": _scene()},
    ),
    "iiit5k": (
        TRAIN,
        {
            "trainCharBound.mat": iiit5k(("train/1_1.png", "Exit"), ("train/1_2.png", "Way")),
            **_crops("train/1_1.png", "train/1_2.png"),
        },
    ),
    "svt": (TRAIN, {"train.xml": tagset("img/a.jpg"), "img/a.jpg": _scene()}),
    "ic03": (
        TRAIN,
        {"SceneTrialTrain/words.xml": tagset("day/a.JPG"), "SceneTrialTrain/day/a.JPG": _scene()},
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
