"""Made-up outputs of recognisers, in the forms that the commands read.

Usage: python -m benchmarks.outputs FOLDER ITEMS    (the tables' rows; slower forms get fewer)
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.rows.metrics import classified, samples

WORDS = pa.array(f"word{number}" for number in range(5000))
WORDS_A_PAGE, WORDS_A_LINE = 200, 10
TESSERACT_COLUMNS = (
    "level page_num block_num par_num line_num word_num left top width height conf text"
)


def words(count: int) -> pa.Table:
    random, number = np.random.default_rng(1), np.arange(count)
    confidence, correct = samples(count)
    reference = random.integers(len(WORDS) - 1, size=count)
    columns = {
        "id": pc.binary_join_element_wise("crop", pa.array(number).cast(pa.string()), "_"),
        "confidence": confidence,
        "prediction": WORDS.take(reference + ~correct),
        "reference": WORDS.take(reference),
        "page": number // WORDS_A_PAGE,
        "field": random.integers(5, size=count),
    }
    return pa.table(columns)


def write_tables(folder: Path, count: int) -> None:
    table, shuffled = words(count), np.random.default_rng(2).permutation(count)
    tables = {
        "words": table,
        "rival": table.set_column(1, "confidence", pc.power(table["confidence"], 1.5)),
        "unlabelled": table.select(["id", "confidence", "prediction"]),
        "references": table.select(["id", "reference"]).take(shuffled),
    }
    for name, each in tables.items():
        pyarrow.csv.write_csv(each, folder / f"{name}.csv")


def write_classes(folder: Path, count: int) -> None:
    logits, labels = classified(count, 16)
    np.savez(folder / "classes.npz", logits=logits, labels=labels)
    pages = logits[:, None] + np.random.default_rng(3).normal(size=(count, 3, 16))
    np.savez(folder / "pages.npz", logits=pages.astype(np.float32), page_counts=3, labels=labels)


def write_frames(folder: Path, count: int) -> None:
    random = np.random.default_rng(4)
    logits = random.standard_normal((count, 26, 37), dtype=np.float32)
    np.put_along_axis(logits, random.integers(37, size=(count, 26, 1)), 9, axis=2)
    np.savez(folder / "ctc.npz", logits=logits, blank=0, correct=random.random(count) < 0.8)


def write_transcripts(folder: Path, count: int) -> None:
    """One recording, which is the harder case for aligning words."""
    spoken = words(count).to_pylist()
    with (folder / "talk.ctm").open("w") as output, (folder / "talk.stm").open("w") as references:
        for at, word in enumerate(spoken):
            print("talk A", at, 0.5, word["prediction"], word["confidence"], file=output)
        for at in range(0, count, WORDS_A_LINE):
            line = (word["reference"] for word in spoken[at : at + WORDS_A_LINE])
            print("talk A ann", at, at + WORDS_A_LINE, *line, file=references)


def write_scans(folder: Path, count: int) -> None:
    """Tesseract's one file for many pages, and each word's true box."""
    with (folder / "scan.tsv").open("w") as output, (folder / "boxes.csv").open("w") as references:
        print(*TESSERACT_COLUMNS.split(), sep="\t", file=output)
        print("page,left,top,width,height,reference", file=references)
        for at, word in enumerate(words(count).to_pylist()):
            line, place = divmod(at % WORDS_A_PAGE, WORDS_A_LINE)
            page, box = word["page"] + 1, (100 * place, 30 * line, 90, 20)
            read = 100 * word["confidence"], word["prediction"]
            print(5, page, 1, 1, line + 1, place + 1, *box, *read, sep="\t", file=output)
            print(page, *box, word["reference"], sep=",", file=references)


def write_tags(folder: Path, count: int) -> None:
    with (folder / "tags.conll").open("w") as output, (folder / "truth.conll").open("w") as truth:
        for at, (confidence, correct) in enumerate(zip(*samples(count), strict=True), 1):
            end = "\n" if at % WORDS_A_LINE else "\n\n"
            print("word", "B-PER" if correct else "B-LOC", confidence, end=end, file=output)
            print("word B-PER", end=end, file=truth)


if __name__ == "__main__":
    place, items = Path(sys.argv[1]), int(sys.argv[2])
    write_tables(place, items)
    write_classes(place, items // 10)
    write_transcripts(place, items // 10)
    write_scans(place, items // 20)
    write_tags(place, items // 10)
    write_frames(place, items // 100)
