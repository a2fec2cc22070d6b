"""Makes a function a command, for a rule to call."""

import gc
import json
import logging
import os
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import get_type_hints

from pydantic import validate_call

from seqcal import team
from seqcal.errors import exit_on_input_error
from seqcal.files import remove_partials
from seqcal.locks import LOCKS, take_over
from seqcal.ownership import refuse_edited_code


def run(stage: Callable[..., None], output: str = "out") -> None:
    """Each parameter comes from the flag of its name, or else from the JSON after `--settings`.

    `output` names one that the stage writes, by which a job is told from all others.
    """
    parser = ArgumentParser(description=stage.__doc__)
    parser.add_argument("--settings", type=json.loads, default={})
    parser.add_argument("--label", default=stage.__name__, help="starts each line of progress")
    for name, kind in get_type_hints(stage).items():
        if name != "return":
            flag = "--" + name.replace("_", "-")
            parser.add_argument(flag, nargs="*" if kind == tuple[Path, ...] else "?")
    given = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    label = given.pop("label").replace("%", "%%")
    logging.basicConfig(
        level=logging.INFO if team.LEADS else logging.ERROR, format=f"[{label}] %(message)s"
    )
    gc.freeze()  # torch's modules are many objects, and none of them will ever be garbage
    gc.enable()
    with exit_on_input_error():
        refuse_edited_code()
        if LOCKS in os.environ and team.LEADS:
            written = Path(given[output][0] if isinstance(given[output], list) else given[output])
            take_over(written)
            remove_partials(written)
        validate_call(stage)(**given.pop("settings"), **given)
