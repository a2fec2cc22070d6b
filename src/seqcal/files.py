"""Stored files: each carries a format version, and appears whole or not at all."""

import glob
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from seqcal.errors import InputError

FORMAT_VERSION = 1
FORMAT_METADATA = {"format_version": str(FORMAT_VERSION)}


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a sibling path to write a file or folder to, and rename it to `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    sibling = _sibling(path)
    try:
        yield sibling
        put_in_place(sibling, path)
    except OSError as error:
        if error.errno and not error.filename:  # a full disk does not say whose it is
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        _remove(sibling)


def put_in_place(finished: Path, path: Path) -> None:
    """Rename a file or folder once it is on the disk, or a power cut could leave it empty."""
    for file in filter(Path.is_file, [finished, *finished.rglob("*")]):
        with file.open("rb") as written:
            os.fsync(written.fileno())
    replaced = _sibling(path)
    if finished.is_dir() and path.is_dir():
        path.rename(replaced)
    finished.replace(path)
    _remove(replaced)


def remove_partials(path: Path) -> None:
    """Clear away what killed writers left. Only for the one process that may write `path`."""
    for partial in path.parent.glob(f".{glob.escape(path.name)}.????????.partial"):
        _remove(partial)


def copy_model(source: Path, target: Path) -> None:
    """Weights are linked, since they are large and no one edits them."""

    def copy(file: str, to: str) -> None:
        with suppress(OSError):  # some shared file systems have no hard links
            if file.endswith(".safetensors"):
                return os.link(file, to)
        shutil.copy2(file, to)

    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*"), copy_function=copy)


def _sibling(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2, ensure_ascii=False)
    with atomic(path) as partial:
        partial.write_text(text + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    version = content.pop("format_version", None) if isinstance(content, dict) else None
    check_version(path, version)
    return content


def check_version(path: Path, version: object) -> None:
    """Metadata holds it as text, and JSON as a number."""
    if str(version) != str(FORMAT_VERSION):
        raise InputError(
            f"{path}: its format_version is {version}, and this seqcal reads {FORMAT_VERSION}"
        )
