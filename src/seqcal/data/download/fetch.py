"""Downloads a file: tries each address, retries what may pass, and accepts no wrong bytes."""

import logging
import shutil
import time
from collections.abc import Sequence
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path

import requests
import urllib3

from seqcal.data.download.checks import objection
from seqcal.data.download.transfer import Transfer, TransferError
from seqcal.data.unfinished import unfinished
from seqcal.errors import InputError

log = logging.getLogger(__name__)

PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0)
"""Seconds before each retry. A transfer that gets further than before starts them afresh."""
TRANSIENT = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def fetch(urls: Sequence[str], checks: Sequence[str], out: Path, advice: str = "") -> None:
    """`out` appears only once it is whole and checked. `advice` ends the message of a failure."""
    work = unfinished(out)
    work.mkdir(parents=True, exist_ok=True)
    hashed = any(not check.startswith("size:") for check in checks)
    faults = []
    for url in urls:
        log.info("downloading %s", url)
        transfer = Transfer(url, work / sha256(url.encode()).hexdigest()[:12], hashed)
        if not (fault := _try_address(transfer, out.name, checks)):
            log.info("done: %.1f MB", transfer.size / 1e6)
            transfer.partial.replace(out)
            shutil.rmtree(work)
            return
        log.warning("giving up on %s: %s", url, fault)
        faults.append(f"  {url}: {fault}")
    raise InputError("\n".join([f"cannot download {out.name}", *faults, advice]).rstrip())


def _try_address(transfer: Transfer, name: str, checks: Sequence[str]) -> str:
    """Why the address failed. Empty if the partial file is now the right one."""
    pauses, furthest, doubted = iter(PAUSES), transfer.size, False
    while True:
        try:
            resumed = transfer.complete()
        except requests.HTTPError as error:
            status = error.response.status_code
            fault = f"HTTP {status} {error.response.reason}"
            if status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in TRANSIENT:
                return fault
        except (requests.RequestException, urllib3.exceptions.HTTPError, TransferError) as error:
            fault = str(error)
        else:
            if not (fault := objection(transfer.partial, name, checks)):
                return ""
            transfer.discard()
            if doubted or not resumed:
                return fault
            doubted, furthest = True, 0  # the fault may lie in the bytes that were kept
        if transfer.size > furthest:
            pauses, furthest = iter(PAUSES), transfer.size
        if (pause := next(pauses, None)) is None:
            return fault
        log.warning("%s; trying again in %g s", fault, pause)
        time.sleep(pause)
