"""Decides whether downloaded bytes are the file that was asked for."""

import re
from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path

CHECK = re.compile(r"md5:[0-9a-f]{32}|sha256:[0-9a-f]{64}|size:\d+")
WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body)", re.I)
GZIP = b"\x1f\x8b"
FIRST_BYTES = {".zip": b"PK", ".001": b"PK", ".gz": GZIP, ".tgz": GZIP}


def objection(path: Path, name: str, checks: Iterable[str]) -> str:
    """Why `path` is not the file called `name`. Empty if nothing speaks against it."""
    with path.open("rb") as file:
        start = file.read(4096)
    if not start:
        return "it sent an empty file"
    if WEB_PAGE.match(start):
        return "it sent a web page, probably a login page, and not the file"
    for check in checks:
        if (found := _measure(path, check.partition(":")[0])) != check:
            return f"it sent the wrong bytes: expected {check}, but got {found}"
    suffix = Path(name).suffix
    if not start.startswith(FIRST_BYTES.get(suffix, b"")):
        return f"it sent the wrong bytes: they do not start like a {suffix} file"
    return ""


def _measure(path: Path, kind: str) -> str:
    if kind == "size":
        return f"size:{path.stat().st_size}"
    with path.open("rb") as file:
        return f"{kind}:{file_digest(file, kind).hexdigest()}"
