"""Checks where a result is to go, before the work that makes it."""

from pathlib import Path

from seqcal.errors import InputError


def check_output(out: Path, *inputs: Path | None) -> None:
    if out.exists() and not out.is_file():
        raise InputError(f"{out}: is a folder or a device. Give --out the name of a file")
    for source in filter(None, inputs):
        # A folder is an input through each file in it.
        for each in source.iterdir() if source.is_dir() else [source]:
            if out.exists() and each.exists() and out.samefile(each):
                raise InputError(
                    f"{out}: is an input, and is not overwritten. Choose another --out"
                )
