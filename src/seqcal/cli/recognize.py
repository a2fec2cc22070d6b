"""`seqcal recognize`: text and confidence for images."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from seqcal.errors import InputError


def recognize(
    model: Annotated[Path, typer.Argument(help="A folder under results/NAME/models.")],
    files: Annotated[list[Path], typer.Argument(help="Images, each of one word.")],
    raw: Annotated[bool, typer.Option("--raw", help="Leave the confidence uncalibrated.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    device: Annotated[str, typer.Option(help="auto, cpu or cuda.")] = "auto",
) -> None:
    """Read images, and print each one's file, text and calibrated confidence."""
    from seqcal.calibrated import CalibratedModel
    from seqcal.data.images import decode

    recogniser = CalibratedModel(model, device)
    read: list[Path] = []

    def images() -> Iterator[bytes]:
        """One bad file should not cost the results of the rest."""
        for path in files:
            try:
                decode(data := path.read_bytes())
            except (InputError, OSError) as error:
                print(f"error: {path}: {getattr(error, 'strerror', error)}", file=sys.stderr)
            else:
                read.append(path)
                yield data

    for number, result in enumerate(recogniser.recognize(images())):
        confidence = result.raw_confidence if raw else result.confidence
        row = {"file": str(read[number]), "prediction": result.text, "confidence": confidence}
        print(json.dumps(row) if as_json else f"{read[number]}\t{result.text}\t{confidence:.4f}")
    if len(read) < len(files):
        raise typer.Exit(1)
