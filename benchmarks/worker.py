"""Runs one side of a row: sets its task up, then times one run for each line that it reads.

It needs only the standard library, since it also runs in the peers' environments.
"""

import json
import os
import pkgutil
import resource
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any


def cpu_seconds() -> float:
    """Of all threads, and of the child processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def main(task: str, folder: str, options: str, package: str) -> None:
    # The task gets neither pipe, so that it can print, and start what it likes.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def reply(**fields: Any) -> None:
        print(json.dumps(fields, default=lambda array: array.tolist()), file=replies, flush=True)

    run = pkgutil.resolve_name(task)(Path(folder), **json.loads(options))
    reply(version=version(package) if package else "")
    for _ in requests:
        wall, cpu = time.perf_counter(), cpu_seconds()
        answer = run()
        reply(wall=time.perf_counter() - wall, cpu=cpu_seconds() - cpu, answer=answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
