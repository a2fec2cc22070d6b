"""`seqcal audit`: one page on whether to trust some models' confidence, and how far."""

from pathlib import Path
from typing import Annotated

import typer

from seqcal.cli.options import FILE_HELP, Bins, Fitting, Input
from seqcal.cli.outputs import check_output
from seqcal.cli.spreading import spread_options
from seqcal.cli.terminal import say
from seqcal.errors import InputError


@spread_options
def audit(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help=f"{FILE_HELP} Others are compared with the first."),
    ],
    out: Annotated[Path, typer.Option(metavar="REPORT.html", help="Where to write the page.")],
    reading: Input,
    fitting: Fitting,
    bins: Bins = 15,
) -> None:
    """Write one offline page: the verdict, the share that can skip review, fixes and mistakes."""
    import seqcal

    check_output(out, *files, reading.references)
    settings = fitting.settings()
    models = {
        name: reading.read(file, fitting.by, keep_texts=True, features=fitting.features or ())
        for name, file in _named(files).items()
    }
    audits = seqcal.audit(
        models,
        out=out,
        slices=reading.slice_by,
        bins=bins,
        by=fitting.by,
        **settings,
    )
    for name, found in audits.items():
        say(name, f"  {found.verdict}")
        for column, (over, under) in found.opposed.items():
            say(f"  By {column}, {over.name!r} is overconfident and {under.name!r} underconfident.")
        if certificate := found.calibration.certificate:
            say(f"  {certificate.explanation}")
        if found.fields:
            say(f"  {found.fields.explanation}")
    say(f"Saved to {out}")


def _named(files: list[Path]) -> dict[str, Path]:
    """Each file by the shortest ending of its path that tells them all apart."""
    paths = [file.absolute().parts for file in files]
    for depth in range(1, max(map(len, paths)) + 1):
        names = [str(Path(*parts[-depth:])) for parts in paths]
        if len(set(names)) == len(files):
            return dict(zip(names, files, strict=True))
    twice = next(file for file, parts in zip(files, paths, strict=True) if paths.count(parts) > 1)
    raise InputError(f"{twice}: is given twice")
