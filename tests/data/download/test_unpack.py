"""Unpacking sound, damaged and hostile archives."""

import logging
import random
import stat
import tarfile
import tracemalloc
import zipfile

import pytest

from seqcal.data.download.packed import PACK, list_media, read_media
from seqcal.data.download.unpack import Archive, unpack
from seqcal.errors import InputError

from .mirror import tarred, under, write, zipped

NOISE = random.Random(0).randbytes(3000)
FILES = {"gt.txt": b"labels", "img/a.JPG": NOISE, "img/deep/b.wav": b"sound", "imgs/c.png": b"c"}
FORMS = {"a.zip": zipped, "a.tar.gz": tarred, "a.tar": lambda files: tarred(files, "w")}


@pytest.fixture
def unpacked(tmp_path):
    def run(archives, **how):
        write(tmp_path, archives)
        unpack([Archive(tmp_path / name, **how) for name in archives], tmp_path / "cache" / "out")
        return tmp_path / "cache" / "out"

    return run


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("wrapper", [".", "set-1a/x", "./set-2b/x"])
@pytest.mark.parametrize("name", FORMS)
def test_media_are_packed_and_annotations_stay_plain(unpacked, name, wrapper):
    out = unpacked({name: FORMS[name](under(wrapper, FILES))}, top="set-*/x")
    assert files_in(out.parent) == {"out/gt.txt", f"out/{PACK}"}
    assert {name: read_media(out, name) for name in FILES} == FILES


def test_packed_and_plain_folders_read_alike(unpacked, tmp_path):
    files = FILES | {"img/._a.JPG": b"a Mac's note"}
    write(tmp_path / "plain", files)
    for folder in (unpacked({"a.zip": zipped(files)}), tmp_path / "plain"):
        assert list_media(folder / "img") == ["a.JPG", "deep/b.wav"]
        assert read_media(folder / "img", "deep/b.wav") == b"sound"
        assert read_media(folder / "img", "c.png") == b""


def test_a_later_file_replaces_an_earlier_of_its_name(unpacked):
    out = unpacked({"1.zip": zipped({"a.jpg": "old"}), "2.zip": zipped({"a.jpg": "new"})})
    assert (list_media(out), read_media(out, "a.jpg")) == (["a.jpg"], b"new")


def test_inner_archives_unpack_where_they_lie(unpacked):
    outer = tarred({"top/wav/S1.tar.gz": tarred({"dev/S1/a.wav": NOISE}), "top/text": "words"})
    out = unpacked({"a.tgz": outer}, top="top", nested=True)
    assert files_in(out) == {"text", PACK}
    assert read_media(out, "wav/dev/S1/a.wav") == NOISE


@pytest.mark.parametrize("name", [*FORMS, "nested.tgz"])
@pytest.mark.parametrize("path", ["../../../x.txt", "a/../../x.jpg", "{}/x.txt", "..\\x", "C:x"])
def test_a_path_cannot_leave_the_folder(unpacked, tmp_path, name, path):
    build = FORMS.get(name, lambda files: tarred({"inner.tar.gz": tarred(files)}))
    with pytest.raises(InputError, match=f"{name}.*leaves its folder"):
        unpacked({name: build({"first.txt": "x", path.format(tmp_path): "x"})}, nested=True)
    assert files_in(tmp_path) == {name}


@pytest.mark.parametrize("kind", ["SYMTYPE", "LNKTYPE", "CHRTYPE", "BLKTYPE", "FIFOTYPE", "zip"])
def test_links_and_devices_are_refused(unpacked, tmp_path, kind):
    if kind == "zip":
        entry = zipfile.ZipInfo("way")
        entry.external_attr = (stat.S_IFLNK | 0o777) << 16
        archives = {"a.zip": zipped({entry: str(tmp_path), "way/x.txt": "x"})}
    else:
        entry = tarfile.TarInfo("way")
        entry.type, entry.linkname = getattr(tarfile, kind), str(tmp_path)
        archives = {"a.tgz": tarred({entry: "", "way/x.txt": "x"})}
    with pytest.raises(InputError, match="'way' is a link or a device"):
        unpacked(archives)
    assert files_in(tmp_path) == set(archives)


def test_an_archive_cannot_replace_the_pack(unpacked):
    with pytest.raises(InputError, match="keeps for itself"):
        unpacked({"a.zip": zipped({PACK: "x"})})


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        *((name, lambda data: data[:2000]) for name in FORMS),
        *((name, lambda data: b"") for name in FORMS),
        *((name, lambda data: flipped(data, 1100)) for name in FORMS),  # the tar's second header
        ("a.tar", lambda data: data[:1024]),  # between two files
        ("a.tar.gz", lambda data: flipped(data, len(data) - 6)),  # only the checksum
    ],
)
def test_a_damaged_archive_is_named(unpacked, tmp_path, name, harm):
    with pytest.raises(InputError, match=rf"{name} is damaged \(.+\); delete it and get it again"):
        unpacked({name: harm(FORMS[name](FILES))})
    assert files_in(tmp_path) == {name}


def test_a_damaged_pack_is_named(unpacked):
    out = unpacked({"a.zip": zipped(FILES)})
    (out / PACK).write_bytes((out / PACK).read_bytes()[:5000])
    with pytest.raises(InputError, match=f"{PACK} is damaged"):
        read_media(out, "img/a.JPG")


def test_memory_does_not_grow_with_the_number_of_files(unpacked):
    archive = tarred({f"{n}.jpg": "x" for n in range(6000)})
    tracemalloc.start()
    unpacked({"a.tgz": archive})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3e6


def test_a_killed_job_goes_on_from_its_last_commit(tmp_path, kill_when, caplog):
    second = {f"{n}.jpg": b"%d" % n for n in range(20)}
    write(tmp_path, {"1.zip": zipped(FILES), "2.tgz": tarred(second)})
    paths, out = [str(tmp_path / name) for name in ("1.zip", "2.tgz")], tmp_path / "out"
    kill_when(
        f"""
import time
from pathlib import Path
from seqcal.data.download import unpack as module
def write(member, *rest, real=module._write):
    if member.name == "13.jpg":
        Path({str(tmp_path)!r}, "stuck").touch()
        time.sleep(60)
    real(member, *rest)
module._write, module.FILES_PER_COMMIT = write, 5
module.unpack([module.Archive(Path(path)) for path in {paths}], Path({str(out)!r}))
""",
        (tmp_path / "stuck").exists,
    )
    (tmp_path / "1.zip").unlink()
    caplog.set_level(logging.INFO)
    unpack([Archive(tmp_path / path) for path in paths], out)
    assert "resuming after 10 files" in caplog.text
    assert {name: read_media(out, name) for name in FILES | second} == FILES | second
