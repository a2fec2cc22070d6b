"""Where a reader without a `path` gets its data."""

import shutil
from pathlib import Path

import pytest
import yaml

from seqcal.catalog import READERS, Entry
from seqcal.data.download.downloadable import Downloadable
from seqcal.data.download.packed import list_media, read_media
from seqcal.data.download.table import FILES
from seqcal.data.download.unpack import Archive
from seqcal.data.images import decode
from seqcal.errors import InputError
from seqcal.pipeline.config import read_config
from seqcal.pipeline.download_plan import DownloadPlan
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.parts import Reader
from seqcal.pipeline.plan import Plan
from seqcal.stages.download import download
from seqcal.stages.unpack import unpack

from .mirror import CHINESE, labels, lmdb_file, publish, write

TINY = yaml.safe_load((Path(__file__).parents[2] / "pipeline/tiny.yaml").read_text())


class Recordings(Downloadable):
    file: str

    @property
    def standard_name(self):
        return "recordings"

    def wanted(self):
        return [self.file]

    def lies_in(self, folder):
        return False

    def files(self, data_root):
        return []

    def parts(self, data_root):
        return iter([])


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture
def obtain(root, server, monkeypatch):
    """Plans a reader, runs the stages that it needs, and gives it with its root."""
    monkeypatch.setitem(READERS.entries, "recordings", Entry(f"{__name__}:Recordings"))

    def run(reader, **config):
        experiment = read_config(TINY | {"data_root": root, "mirror": server.url} | config, "")
        layout = Layout("x")
        plan = DownloadPlan(experiment, layout)
        placed = plan.place(Reader.model_validate(reader))
        for name in plan.downloads:
            download(Path(layout.download.format(download=name)), name, plan.downloads)
        if placed.unpacked:
            job = plan.unpack(placed.root.name)
            archives = [Archive(**a | {"path": Path(a["path"])}) for a in job.settings["archives"]]
            downloads = tuple(map(Path, job.inputs["downloads"]))
            unpack(experiment.data_root, downloads, placed.root, archives)
        return placed.source, placed.root.absolute()

    return run


def planned(root, *benchmarks, **config):
    words = TINY["benchmarks"]["words"] | {"analyses": {}}
    named = {f"b{n}": words | {"data": words["data"] | data} for n, data in enumerate(benchmarks)}
    return Plan(TINY | {"data_root": root, "benchmarks": named} | config, "my.yaml")


@pytest.mark.parametrize(
    ("use", "split", "files"),
    [
        ("synth90k", "train", 1),
        ("synthtext", None, 1),
        ("iiit5k", "train", 1),
        ("svt", "test", 1),
        ("ic03", "train", 1),
        ("ic03", "test", 1),
        ("ic13", "train", 1),
        ("ic13", "test", 2),
        ("ic15", "train", 1),
        ("ic15", "test", 2),
        ("svtp", "test", 1),
        ("cute80", "test", 2),
        ("rctw", None, 3),
        ("rects", None, 1),
        ("lsvt", None, 3),
        ("art", None, 2),
        ("ctw", "train", 27),
        ("fudan", "validation", 1),
    ],
)
def test_each_reader_fetches_what_its_split_needs(obtain, server, root, read, use, split, files):
    reader = {"use": use} | ({"split": split} if split else {})
    samples = read(*obtain(reader, checksums=publish(server.folder, use)))
    expected = labels(use, split, CHINESE) if use == "fudan" else labels(use, split)
    if use in ("rctw", "rects", "lsvt", "art", "ctw"):
        expected = ["Exit", "Way"]
    assert [sample.label for sample in samples] == expected
    assert all(sample.data for sample in samples)
    assert len(server.asked) == files
    assert not root.exists()


@pytest.mark.parametrize(
    "form",
    [
        "svt.zip",
        "svt/svt.zip",
        "text/svt/svt.zip",
        "svt1",
        "svt/svt1",
        "english/evaluation/SVT",
        "data_lmdb_release/evaluation/SVT",
    ],
)
def test_each_form_under_data_root_gives_the_same_samples(obtain, server, root, read, form):
    reader = {"use": "svt", "split": "test"}
    downloaded = read(*obtain(reader, checksums=publish(server.folder, "svt")))
    if form.endswith(".zip"):
        write(root, {form: (server.folder / "svt/svt.zip").read_bytes()})
    elif form.endswith("svt1"):
        shutil.unpack_archive(server.folder / "svt/svt.zip", (root / form).parent)
    else:
        write(root, {f"{form}/data.mdb": lmdb_file(labels("svt", "test"), "test")})
    before = sorted(root.rglob("*"))
    local = read(*obtain(reader))

    def seen(samples):
        return [(each.dataset, each.label, decode(each.data).tobytes()) for each in samples]

    assert seen(local) == seen(downloaded)
    assert len(server.asked) == 1
    assert sorted(root.rglob("*")) == before


def test_the_bundles_archive_stands_in_for_a_withdrawn_dataset(obtain, root, read):
    publish(root, "english")
    samples = read(*obtain({"use": "synthtext"}))
    assert [(s.dataset, s.label) for s in samples] == [
        ("SynthText", word) for word in labels("synthtext", "train")
    ]


def test_labels_beside_packed_images_are_no_unpacked_folder(obtain, server, root, read):
    publish(root, "lsvt")
    server.folder.mkdir()
    write(
        server.folder,
        {
            "lsvt/train_full_images_1.tar.gz": (
                root / "lsvt/train_full_images_1.tar.gz"
            ).read_bytes()
        },
    )
    (root / "lsvt/train_full_images_1.tar.gz").unlink()
    assert [bool(sample.data) for sample in read(*obtain({"use": "lsvt"}))] == [True, True]
    assert server.asked == ["lsvt/train_full_images_1.tar.gz"]


def test_a_failure_says_how_to_get_the_file_by_hand(obtain, server, root):
    publish(server.folder, "ic13")
    server.faults["ic13/Challenge2_Training_Task3_Images_GT.zip"] = ["login"]
    with pytest.raises(InputError) as raised:
        obtain({"use": "ic13", "split": "train"})
    for fact in ("login page", "an account", "terms:  research", f"put at: {root}/ic13/Challenge2"):
        assert fact in str(raised.value)


def test_the_recorded_checksum_holds_for_a_mirror_unless_it_is_replaced(obtain, server, read):
    publish(server.folder, "svtp")
    with pytest.raises(InputError, match="expected md5:4232b46c81ba99eea6d057dcb06b8f75"):
        obtain({"use": "svtp"})
    assert len(read(*obtain({"use": "svtp"}, checksums={"svtp/svtp.zip": None}))) == 645


@pytest.mark.parametrize(
    ("file", "count", "first"),
    [
        ("aishell/data_aishell.tgz", 75, "wav/dev/S0003/BAC009S0003W0000.wav"),
        ("fsdd/fsdd.zip", 120, "recordings/0_george_0.wav"),
    ],
)
def test_a_reader_of_ones_own_gets_its_folder(obtain, server, file, count, first):
    checksums = publish(server.folder, file.partition("/")[0])
    source, root = obtain({"use": "recordings", "file": file}, checksums=checksums)
    names = list_media(source.folder(root))
    assert (len(names), names[0]) == (count, first)
    assert read_media(source.folder(root), first).startswith(b"RIFF")


def test_the_real_data_root_needs_no_download(obtain, real_data, server, read):
    source, root = obtain({"use": "ic03", "split": "train"}, data_root=real_data)
    assert [sample.dataset for sample in read(source, root)] == ["IC03_train"] * 936
    reader = {"use": "recordings", "file": "fsdd/fsdd.zip"}
    source, root = obtain(reader, data_root=real_data)
    assert len(list_media(source.folder(root) / "recordings")) == 3000
    assert not server.asked


def test_one_message_lists_the_missing_files_of_all_benchmarks(root):
    write(root, {"train_gts.zip": "here"})
    english = {"train": [{"use": "synthtext"}, {"use": "svt", "split": "train"}]}
    chinese = {"train": {"use": "rctw", "split": "train"}, "test": {"use": "rctw", "split": "test"}}
    message = planned(root, english, chinese).missing
    places = [line.partition("put at: ")[2] for line in message.splitlines() if "put at" in line]
    names = "rctw/train_images.zip.001", "rctw/train_images.zip.002", "synthtext/SynthText.zip"
    assert places == [f"{root}/{name}" for name in names]
    assert "from:   https://rctw.vlrlab.net/dataset\n  terms:  commercial use" in message
    assert not planned(root, english, chinese, mirror="http://127.0.0.1:1").missing


def test_a_replaced_archive_gives_a_new_store(root):
    def store():
        plan = planned(root, {"test": {"use": "svtp"}})
        return plan.test.inputs({"benchmark": "b0", "model": "small-ctc", "run": "base"})

    write(root, {"svtp.zip": "old"})
    before = store()
    assert store() == before
    write(root, {"svtp.zip": "newer"})
    assert store() != before


@pytest.mark.parametrize("use", ["svt", "fudan"])
def test_a_leak_is_refused_before_the_data_is_there(root, use):
    reader = {"use": use, "split": "test"}
    with pytest.raises(InputError, match="train and test both take"):
        planned(root, {"train": reader, "test": reader})


def test_fudans_set_is_kept_apart_from_the_sets_it_was_cut_from(root):
    fudan, lsvt = {"use": "fudan", "split": "test"}, {"use": "lsvt", "split": "train"}
    with pytest.raises(InputError, match=r"test takes 'fudan'.* the 'lsvt' that train takes"):
        planned(root, {"train": lsvt, "test": fudan})
    assert len(planned(root, {"test": [fudan, lsvt]}).prepared) == 3


@pytest.mark.parametrize(
    ("symbols", "message"),
    [
        ("京沪01A", "'A'.*list 'a' instead"),
        ("中國", "'國'.*list '国' instead"),
        ("好，", "'，'.*list ',' instead"),
        ("你好 ", "' '.*remove it"),
    ],
)
def test_a_symbol_that_no_chinese_label_can_hold_is_refused(root, symbols, message):
    def plan(**keys):
        words = TINY["benchmarks"]["words"] | {"symbols": symbols} | keys
        return Plan(TINY | {"data_root": root, "benchmarks": {"plates": words}}, "my.yaml")

    with pytest.raises(InputError, match=f"symbols: no label can hold {message}"):
        plan(language="chinese")
    assert plan().prepared
    assert plan(language="chinese", symbols="京沪01a国,").prepared


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"mirror": "/mnt/data"}, "mirror: '/mnt/data' is not an address"),
        ({"checksums": {"svt/svt.zip": "abc"}}, "takes sha256:HEX"),
        ({"checksums": {"svt.zip": None}}, "did you mean 'svt/svt.zip'"),
    ],
)
def test_a_faulty_key_is_refused(root, config, message):
    with pytest.raises(InputError, match=message):
        planned(root, {}, **config)


def test_the_manual_names_every_file():
    manual = (Path(__file__).parents[3] / "docs/datasets.md").read_text()
    assert [f.path for f in FILES.values() if f.name not in manual and "-of-26" not in f.name] == []
