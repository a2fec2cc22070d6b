"""Stored files: each carries a format version, and appears whole or not at all."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seqcal.errors import InputError

FORMAT_VERSION = 1
FORMAT_METADATA = {"format_version": str(FORMAT_VERSION)}


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a sibling path to write a file or folder to, and rename it to `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    sibling = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield sibling
        sibling.replace(path)
    finally:
        if sibling.is_dir():
            shutil.rmtree(sibling)
        sibling.unlink(missing_ok=True)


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
    if version != FORMAT_VERSION:
        raise InputError(
            f"{path}: its format_version is {version}, and this seqcal reads {FORMAT_VERSION}"
        )
    return content
