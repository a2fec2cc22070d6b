"""One request for a file, which goes on from the bytes that earlier requests left."""

import logging
import re
from http import HTTPStatus
from pathlib import Path

import requests

from seqcal.data.download.progress import Pace

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60
CHUNK = 2**16
CONTENT_RANGE = re.compile(r"bytes (?P<start>\d+)-\d+/(?P<total>\d+)")


class TransferError(Exception):
    """The server's answer was of no use, but its next one may be."""


class Transfer:
    def __init__(self, url: str, partial: Path, hashed: bool) -> None:
        """`hashed` says that a checksum will show if two versions of the file were joined."""
        self.url, self.partial, self._hashed = url, partial, hashed
        self._version_file = partial.with_suffix(".version")

    @property
    def size(self) -> int:
        return self.partial.stat().st_size if self.partial.exists() else 0

    def discard(self) -> None:
        self.partial.unlink(missing_ok=True)
        self._version_file.unlink(missing_ok=True)

    def complete(self) -> bool:
        """Fetch what is lacking, and tell whether any earlier bytes were kept."""
        version = self._version_file.read_text() if self._version_file.exists() else ""
        start = self.size if version or self._hashed else 0
        headers = {"Accept-Encoding": "identity"}
        if start:
            headers |= {"Range": f"bytes={start}-"} | ({"If-Range": version} if version else {})
        with requests.get(self.url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            if reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and start:
                if self._hashed and reply.headers.get("Content-Range") == f"bytes */{start}":
                    return True
                self.discard()
                raise TransferError("the server refused the range")
            reply.raise_for_status()
            if reply.status_code == HTTPStatus.PARTIAL_CONTENT:
                self._receive(reply, self._total_if_honoured(reply, start, version))
                return start > 0
            if start:
                log.info("the server sends the whole file, so it starts again")
            self.discard()
            self._version_file.write_text(_version(reply))
            length = reply.headers.get("Content-Length", "")
            self._receive(reply, int(length) if length.isdigit() else None)
            return False

    def _total_if_honoured(self, reply: requests.Response, start: int, version: str) -> int:
        sent = CONTENT_RANGE.fullmatch(reply.headers.get("Content-Range", ""))
        changed = version and _version(reply) not in ("", version)
        if not sent or int(sent["start"]) != start or changed:
            self.discard()
            raise TransferError("the server sent another range, or another version, than asked")
        if start:
            log.info("resuming at %.1f MB", start / 1e6)
        else:
            self.discard()
        return int(sent["total"])

    def _receive(self, reply: requests.Response, total: int | None) -> None:
        pace, of = Pace(), f" of {total / 1e6:.1f}" if total else ""
        with self.partial.open("ab") as file:
            # Undecoded, since some servers call a .tar.gz a tar file with an encoding.
            for chunk in reply.raw.stream(CHUNK, decode_content=False):
                file.write(chunk)
                if pace.due():
                    log.info("%.1f%s MB", file.tell() / 1e6, of)
        if total is not None and self.size != total:
            raise TransferError(f"got {self.size} of {total} bytes")


def _version(reply: requests.Response) -> str:
    """What If-Range takes. A weak ETag does not promise the same bytes."""
    tag = reply.headers.get("ETag", "")
    return tag if tag.startswith('"') else reply.headers.get("Last-Modified", "")
