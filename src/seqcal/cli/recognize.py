"""`seqcal recognize`: text, confidence, and accept or review, for images or audio."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

from seqcal.cli.terminal import note
from seqcal.errors import InputError


def recognize(
    model: Annotated[Path, typer.Argument(help="A folder under results/NAME/models.")],
    files: Annotated[list[Path], typer.Argument(help="Images of one word or line, or audio.")],
    raw: Annotated[bool, typer.Option("--raw", help="Leave the confidence uncalibrated.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    device: Annotated[str, typer.Option(help="auto, cpu or cuda.")] = "auto",
) -> None:
    """Read images or audio, and print each one's file, text, confidence, and accept or review."""
    from seqcal.calibrated import CalibratedModel
    from seqcal.data.media import MEDIA

    recogniser = CalibratedModel(model, device)
    if (certificate := recogniser.threshold.certificate).threshold is None:
        note([f"{certificate.explanation} Every file goes to review"])
    inspect = resolve_name(MEDIA[recogniser.reader.model.medium].inspect)
    read: list[Path] = []

    def contents() -> Iterator[bytes]:
        """One bad file should not cost the results of the rest."""
        for path in files:
            try:
                inspect(data := path.read_bytes())
            except (InputError, OSError) as error:
                print(f"error: {path}: {getattr(error, 'strerror', error)}", file=sys.stderr)
            else:
                read.append(path)
                yield data

    for number, result in enumerate(recogniser.recognize(contents())):
        confidence = result.raw_confidence if raw else result.confidence
        row = {
            "file": str(read[number]),
            "prediction": result.text,
            "confidence": confidence,
            "decision": "accept" if result.accepted else "review",
        }
        line = "{file}\t{prediction}\t{confidence:.4f}\t{decision}"
        print(json.dumps(row) if as_json else line.format(**row))
    if len(read) < len(files):
        raise typer.Exit(1)
