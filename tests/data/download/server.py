"""A web server on the loopback interface, which misbehaves when told to."""

import re
from collections import defaultdict
from contextlib import contextmanager, suppress
from hashlib import md5
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

LOGIN_PAGE = b"\n<!DOCTYPE html><html><body>Please sign in</body></html>"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.lstrip("/")
        server.requests.append((path, self.headers))
        faults = server.faults[path].pop(0).split("+") if server.faults[path] else [""]
        if faults[0].isdigit() or not (server.folder / path).is_file():
            return self.send_error(int(faults[0]) if faults[0].isdigit() else 404)
        data = LOGIN_PAGE if "login" in faults else (server.folder / path).read_bytes()
        tag = f'"{md5(data).hexdigest()}"'
        if "wrong" in faults:
            data = bytes(byte ^ 1 for byte in data)
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        same = self.headers.get("If-Range", tag) == tag or "ignore-if-range" in faults
        start = int(asked[1]) if asked and same and "ignore-range" not in faults else 0
        if start >= len(data) > 0:
            return self._start(416, {"Content-Range": f"bytes */{len(data)}"})
        start //= 2 if "other-range" in faults else 1
        body = data[start:]
        headers = {"Content-Length": len(body)} | ({} if "untagged" in faults else {"ETag": tag})
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        if "encoded" in faults:
            headers["Content-Encoding"] = "gzip"
        self._start(206 if start else 200, headers)
        with suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if {"cut", "stall"} & {*faults} else body)
        if "stall" in faults:
            server.closing.wait()

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`faults[path]` lists what goes wrong with each next request for a file.

    Each is an HTTP status, or some of these, joined by "+": cut, stall, wrong, login, untagged,
    encoded, ignore-range, ignore-if-range, other-range.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.faults, self.requests, self.closing = defaultdict(list), [], Event()

    @property
    def asked(self):
        return [path for path, _ in self.requests]


@contextmanager
def serve(folder):
    with Server(folder) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
