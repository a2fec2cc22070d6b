"""Builds small copies of the publishers' archives, laid out as on a mirror."""

import io
import tarfile
import wave
import zipfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import lmdb
import numpy as np

from seqcal.data.images import encode

from ..publishers.layouts import LAYOUTS, iiit5k, synthtext, tagset

WORDS = "Exit Way Open Shut Hotel Cafe Bank Park Stop Sale Taxi".split()
CHINESE = "出口 银行 饭店 停车场 欢迎 你好 商店".split()
TRAINING_SIZE = 24
# A standard test set of another size is refused.
TEST_SIZES = dict(iiit5k=3000, svt=647, ic03=860, ic13=1015, ic15=2077, svtp=645, cute80=288)


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files, mode="w:gz"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, content in files.items():
            entry = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            entry.size = len(_bytes(content))
            archive.addfile(entry, io.BytesIO(_bytes(content)))
    return file.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(content))


def labels(use, split, words=WORDS):
    """What the copy of a dataset's split holds, in order."""
    size = TEST_SIZES.get(use, TRAINING_SIZE) if split == "test" else TRAINING_SIZE
    return [words[number % len(words)] for number in range(size)]


def _drawn(word, split):
    """Each split has its own ground, or validation crops would be dropped as tested."""
    ground = {"test": 230, "train": 170}.get(split, 110)
    pixels = np.full((16, 48, 3), ground, np.uint8)
    text = word if word.isascii() else f"{ord(word[0]):x}"
    return cv2.putText(pixels, text, (2, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))


def _crops(use, split, name):
    """Pairs of file name and label, and the files."""
    pictures = {word: encode(_drawn(word, split)) for word in WORDS}
    listed = [(name.format(n=n, word=word), word) for n, word in enumerate(labels(use, split), 1)]
    return listed, {image: pictures[word] for image, word in listed}


def _lines(form, listed):
    return "".join(form.format(*each) + "\n" for each in listed)


def _scene(use, split):
    words = labels(use, split)
    tops = range(0, 16 * len(words), 16)
    corners = [[[0, y], [48, y], [48, y + 16], [0, y + 16]] for y in tops]
    pixels = np.vstack([_drawn(word, split) for word in words])
    return encode(pixels), list(zip(words, corners, strict=True))


def lmdb_file(words, split):
    with TemporaryDirectory() as folder:
        with (
            lmdb.open(folder, lock=False, sync=False) as database,
            database.begin(write=True) as records,
        ):
            records.put(b"num-samples", b"%d" % len(words))
            for number, word in enumerate(words, start=1):
                records.put(b"image-%09d" % number, encode(_drawn(word, split)))
                records.put(b"label-%09d" % number, word.encode())
        return Path(folder, "data.mdb").read_bytes()


def recording(pitch, rate):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        tone = np.sin(2 * np.pi * pitch * np.arange(rate * 3 // 4) / rate)
        sound.writeframes((8000 * tone).astype("<i2").tobytes())
    return file.getvalue()


def _synth90k():
    files = {}
    for folder, split in enumerate(("train", "val", "test")):
        listed, images = _crops("synth90k", split, f"{folder}/1/{{n}}_{{word}}_7.jpg")
        files |= images | {f"annotation_{split}.txt": _lines("./{} 7", listed)}
    return {"mjsynth.tar.gz": tarred(under("mnt/ramdisk/max/90kDICT32px", files))}


def _synthtext():
    image, words = _scene("synthtext", "train")
    texts, corners = zip(*words, strict=True)
    files = {"gt.mat": synthtext(("8/a.jpg", [" ".join(texts)], corners)), "8/a.jpg": image}
    return {"SynthText.zip": zipped(under("SynthText", files))}


def _iiit5k():
    files = {}
    for split in ("train", "test"):
        listed, images = _crops("iiit5k", split, split + "/{n}_1.png")
        files |= images | {f"{split}CharBound.mat": iiit5k(*listed, split=split)}
    return {"IIIT5K-Word_V3.0.tar.gz": tarred(under("IIIT5K", files))}


def _svt():
    files = {}
    for split in ("train", "test"):
        image, words = _scene("svt", split)
        files |= {f"img/{split}.jpg": image, f"{split}.xml": tagset(f"img/{split}.jpg", words)}
    return {"svt.zip": zipped(under("svt1", files) | {"__MACOSX/svt1/._test.xml": "junk"})}


def _ic03():
    archives = {}
    for part in ("Train", "Test"):
        image, words = _scene("ic03", part.lower())
        files = {"day/a.JPG": image, "words.xml": tagset("day/a.JPG", words)}
        archives[f"Trial{part}/scene.zip"] = zipped(under(f"SceneTrial{part}", files))
    return archives


def _icdar(use, train_zip, test_zip, test_labels):
    train, train_images = _crops(use, "train", "word_{n}.png")
    test, test_images = _crops(use, "test", "word_{n}.png")
    return {
        train_zip: zipped(train_images | {"gt.txt": _lines('{}, "{}"', train)}),
        test_zip: zipped(test_images),
        test_labels: _lines('{}, "{}"', test),
    }


def _svtp():
    listed, images = _crops("svtp", "test", "par1/{n}.jpg")
    return {"svtp.zip": zipped(under("svtp", images | {"gt.txt": _lines("{} {}", listed)}))}


def _cute80():
    listed, images = _crops("cute80", "test", "timage/{n:03d}.jpg")
    return {"timage.tar.gz": tarred(images), "test_label.txt": _lines("{0} {1} 1 {1}", listed)}


def _within(use, folder):
    files = LAYOUTS[use][1]
    return {name: content for name, content in files.items() if name.startswith(folder)}


def _rctw():
    whole = zipped(_within("rctw", "train_images"))
    return {
        "train_images.zip.001": whole[:100],
        "train_images.zip.002": whole[100:],
        "train_gts.zip": zipped(_within("rctw", "train_gts")),
    }


def _baidu(use, *folders):
    archives = {f"{folder}.tar.gz": tarred(_within(use, folder)) for folder in folders}
    return archives | {name: text for name, text in LAYOUTS[use][1].items() if "/" not in name}


def _ctw():
    files = LAYOUTS["ctw"][1]
    scenes = [{}] * 25 + [{"0000172.jpg": files["images-trainval/0000172.jpg"]}]
    return {"ctw-annotations.tar.gz": tarred(_within("ctw", "train.jsonl"))} | {
        f"images-trainval/ctw-trainval-{number:02d}-of-26.tar": tarred(each, "w")
        for number, each in enumerate(scenes, start=1)
    }


def _english():
    files = {
        "training/MJ/MJ_train/data.mdb": lmdb_file(labels("synth90k", "train"), "train"),
        "training/ST/data.mdb": lmdb_file(labels("synthtext", "train"), "train"),
        "evaluation/CUTE80/data.mdb": lmdb_file(labels("cute80", "test"), "test"),
        "evaluation/IC03_867/data.mdb": lmdb_file((WORDS * 79)[:867], "test"),
    }
    return {"data_lmdb_release.zip": zipped(under("data_lmdb_release", files))}


def _fudan():
    files = {
        f"scene/scene_{split}/data.mdb": lmdb_file(labels("fudan", split, CHINESE), split)
        for split in ("train", "val", "test")
    }
    return {"fudan_scene.zip": zipped(files)}


def _aishell():
    """One speaker a split. Each one's last recording has no transcript."""
    files, lines = {}, []
    for number, split in enumerate(("train", "dev", "test"), start=2):
        speaker, texts = f"S{number:04d}", labels("aishell", split, CHINESE)
        ids = [f"BAC009{speaker}W{n:04d}" for n in range(len(texts) + 1)]
        lines += [f"{id_} {text} 的\n" for id_, text in zip(ids, texts, strict=False)]
        takes = {f"{id_}.wav": recording(100 * number + 9 * n, 16000) for n, id_ in enumerate(ids)}
        files[f"wav/{speaker}.tar.gz"] = tarred(under(f"{split}/{speaker}", takes))
    files["transcript/aishell_transcript_v0.8.txt"] = "".join(lines)
    return {"data_aishell.tgz": tarred(under("data_aishell", files))}


def _fsdd():
    speakers = "george jackson lucas nicolas theo yweweler".split()
    takes = {
        f"{digit}_{speaker}_{take}.wav": recording(200 + 100 * digit + 10 * n + take, 8000)
        for digit in range(10)
        for n, speaker in enumerate(speakers)
        for take in range(2)
    }
    return {"fsdd.zip": zipped(under("free-spoken-digit-dataset-26eb9aaf76e8/recordings", takes))}


BUILDERS = {
    "synth90k": _synth90k,
    "synthtext": _synthtext,
    "iiit5k": _iiit5k,
    "svt": _svt,
    "ic03": _ic03,
    "ic13": lambda: _icdar(
        "ic13",
        "Challenge2_Training_Task3_Images_GT.zip",
        "Challenge2_Test_Task3_Images.zip",
        "Challenge2_Test_Task3_GT.txt",
    ),
    "ic15": lambda: _icdar(
        "ic15",
        "ch4_training_word_images_gt.zip",
        "ch4_test_word_images_gt.zip",
        "Challenge4_Test_Task3_GT.txt",
    ),
    "svtp": _svtp,
    "cute80": _cute80,
    "rctw": _rctw,
    "rects": lambda: {"ReCTS.zip": zipped(LAYOUTS["rects"][1])},
    "lsvt": lambda: _baidu("lsvt", "train_full_images_0", "train_full_images_1"),
    "art": lambda: _baidu("art", "train_task2_images"),
    "ctw": _ctw,
    "english": _english,
    "fudan": _fudan,
    "aishell": _aishell,
    "fsdd": _fsdd,
}


def publish(folder, *keys):
    """Write those datasets' files, and give the config's `checksums` for them."""
    files = {path: data for key in keys for path, data in under(key, BUILDERS[key]()).items()}
    write(folder, files)
    return {path: f"sha256:{sha256(_bytes(data)).hexdigest()}" for path, data in files.items()}
