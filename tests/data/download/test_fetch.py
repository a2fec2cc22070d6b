"""Downloads from a server that misbehaves."""

import gzip
import logging
import random
import shutil
import ssl
import subprocess
from hashlib import md5, sha256
from threading import Thread
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from seqcal.data.download.fetch import fetch
from seqcal.errors import InputError

from .mirror import write
from .server import Server

DATA = random.Random(0).randbytes(400_000)
SHA256 = [f"sha256:{sha256(DATA).hexdigest()}"]


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("seqcal.data.download.fetch.time", SimpleNamespace(sleep=taken.append))
    return taken


@pytest.fixture
def out(tmp_path):
    return tmp_path / "cache" / "file.bin"


@pytest.fixture
def get(server, out):
    write(server.folder, {"a": DATA, "b": DATA})

    def run(faults=(), checks=SHA256, paths="a"):
        server.faults["a"] = list(faults)
        fetch([f"{server.url}/{path}" for path in paths], checks, out, "Ask a friend.")
        assert list(out.parent.iterdir()) == [out]
        return out.read_bytes()

    return run


def ranges(server):
    return [headers["Range"] for _, headers in server.requests]


def test_a_cut_transfer_goes_on_however_often_it_is_cut(get, server, pauses):
    assert get(["cut"] * 8, checks=[]) == DATA
    assert ranges(server)[:3] == [None, "bytes=200000-", "bytes=300000-"]
    assert server.requests[1][1]["If-Range"] == f'"{md5(DATA).hexdigest()}"'
    assert pauses == [1] * 8


@pytest.mark.parametrize("fault", ["ignore-range", "other-range"])
def test_a_range_that_is_not_honoured_is_not_appended(get, fault):
    assert get(["cut", fault], checks=[]) == DATA


@pytest.mark.parametrize(("checks", "asked"), [([], None), (SHA256, "bytes=200000-")])
def test_only_a_checksum_allows_resuming_a_file_without_a_version(get, server, checks, asked):
    assert get(["cut+untagged", "untagged"], checks) == DATA
    assert ranges(server) == [None, asked]


@pytest.mark.parametrize("faults", [[], ["ignore-if-range"]])
def test_two_versions_of_a_file_are_not_joined(get, server, faults):
    with pytest.raises(InputError, match="HTTP 404"):
        get(["cut", "404"], checks=[])
    write(server.folder, {"a": DATA[::-1]})
    assert get(faults, checks=[]) == DATA[::-1]


def test_wrong_bytes_that_were_kept_are_fetched_again(get, server):
    assert get(["cut+wrong"]) == DATA
    assert ranges(server) == [None, "bytes=200000-", None]


def test_a_file_that_was_whole_when_its_job_ended_is_not_fetched_again(get, server):
    checking = patch("seqcal.data.download.fetch.objection", side_effect=KeyboardInterrupt)
    with checking, pytest.raises(KeyboardInterrupt):
        get()
    assert get() == DATA
    assert ranges(server) == [None, "bytes=400000-"]


def test_a_failing_server_is_tried_ever_more_slowly_and_then_the_next(get, server, pauses):
    assert get(["500", "429", "503"] * 2, paths="ab") == DATA
    assert pauses == [1, 2, 4, 8, 16]
    assert server.asked == [*"aaaaaab"]


def test_a_server_that_always_cuts_and_never_resumes_is_given_up(get):
    with pytest.raises(InputError, match="cannot download"):
        get(["cut+ignore-range"] * 20)


@pytest.mark.parametrize("fault", ["wrong", "login", "404", "403"])
def test_a_useless_address_gives_way_to_the_next_at_once(get, server, fault):
    assert get([fault], paths="ab") == DATA
    assert server.asked == ["a", "b"]


@pytest.mark.parametrize(
    ("fault", "checks", "cause"),
    [
        ("wrong", SHA256, f"wrong bytes: expected {SHA256[0]}, but got sha256:"),
        ("wrong", [f"md5:{md5(DATA).hexdigest()}"], "wrong bytes: expected md5:"),
        ("", ["size:7"], "expected size:7, but got size:400000"),
        ("login", SHA256, "a web page, probably a login page"),
        ("login", [], "a web page, probably a login page"),
    ],
)
def test_wrong_bytes_are_never_accepted(get, out, fault, checks, cause):
    with pytest.raises(InputError, match=f"file.bin\n  http.*/a: .*{cause}.*\nAsk a friend"):
        get([fault], checks)
    assert not [path for path in out.parent.rglob("*") if path.is_file()]


def test_an_archive_without_a_checksum_must_look_like_one(server, tmp_path):
    write(server.folder, {"a": '{"error": "quota"}'})
    with pytest.raises(InputError, match=r"do not start like a \.zip file"):
        fetch([f"{server.url}/a"], [], tmp_path / "a.zip")


def test_a_gzip_file_is_kept_as_it_is_whatever_the_server_calls_it(get, server):
    write(server.folder, {"a": (packed := gzip.compress(DATA))})
    assert get(["encoded"], checks=[]) == packed


def test_progress_comes_in_whole_lines(get, monkeypatch, caplog):
    monkeypatch.setattr("seqcal.data.download.progress.SECONDS_BETWEEN_LINES", 0)
    caplog.set_level(logging.INFO)
    get()
    assert {"0.2 of 0.4 MB", "done: 0.4 MB"} <= set(caplog.messages)


def test_a_killed_download_goes_on(get, server, out, kill_when):
    server.faults["a"] = ["stall"]
    kill_when(
        "from pathlib import Path; from seqcal.data.download.fetch import fetch\n"
        f"fetch(['{server.url}/a'], [], Path({str(out)!r}))",
        lambda: any(path.stat().st_size == 3 * 2**16 for path in out.parent.glob(".*/*")),
    )
    assert not out.exists()
    assert get(checks=[]) == DATA
    assert ranges(server) == [None, f"bytes={3 * 2**16}-"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_an_unknown_certificate_is_refused(tmp_path, out):
    pem = tmp_path / "own.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1".split()
    subprocess.run([*command, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with Server(tmp_path) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(InputError, match="CERTIFICATE_VERIFY_FAILED"):
            fetch([f"{server.url.replace('http', 'https')}/own.pem"], [], out)
        server.shutdown()
