"""Checks where a result is to go, before the work that makes it."""

from pathlib import Path

from seqcal.errors import InputError


def check_output(out: Path, *inputs: Path | None) -> None:
    if not out.exists():
        return
    if not out.is_file():
        raise InputError(f"{out}: is a folder or a device. Give --out the name of a file")
    for source in (each for each in inputs if each and each.exists()):
        if out.samefile(source):
            raise InputError(f"{out}: is an input, and is not overwritten. Choose another --out")
        # No reader takes a page, and any other file of a folder may be an input.
        if out.suffix != ".html" and out.resolve().is_relative_to(source.resolve()):
            raise InputError(f"{out}: is an input, since it lies in {source}. Choose another --out")
