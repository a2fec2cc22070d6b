from pathlib import Path

from seqcal.catalog import CORRUPTIONS
from seqcal.data.shift import Severity, corrupt_store
from seqcal.data.store import Store
from seqcal.stages.command import run

# Not the experiment's seed: every experiment should meet the same corrupted images.
SEED = 0


def corrupt(clean: Path, out: Path, use: str, severity: Severity) -> None:
    """Make a corrupted copy of a store."""
    corrupt_store(Store(clean), CORRUPTIONS.load(use), severity, SEED, out)


if __name__ == "__main__":
    run(corrupt)
