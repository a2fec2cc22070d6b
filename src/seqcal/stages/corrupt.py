from pathlib import Path

from seqcal.catalog import CORRUPTIONS
from seqcal.data.media import MediumName
from seqcal.data.shift import Severity, corrupt_store
from seqcal.data.store import Store
from seqcal.stages.command import run

# Not the experiment's seed: every experiment should meet the same corrupted samples.
SEED = 0


def corrupt(clean: Path, out: Path, use: str, severity: Severity, medium: MediumName) -> None:
    """Make a corrupted copy of a store."""
    corrupt_store(Store(clean), CORRUPTIONS.load(use), severity, SEED, out, medium)


if __name__ == "__main__":
    run(corrupt)
