"""Writes a tree of LMDB crops as images numbered from 1, their list, and their references.

python examples/export_crops.py DATA/english/validation validation
"""

import csv
import sys
from pathlib import Path

import lmdb

source, out = map(Path, sys.argv[1:])
(out / "images").mkdir(parents=True, exist_ok=True)
images, references = [], [("id", "reference", "dataset")]
for folder in sorted(file.parent for file in source.rglob("data.mdb")):
    with lmdb.open(str(folder), readonly=True, lock=False) as store, store.begin() as crops:
        for index in range(1, int(crops.get(b"num-samples")) + 1):
            image = out / "images" / f"{len(images) + 1}.jpg"
            image.write_bytes(crops.get(b"image-%09d" % index))
            images.append(f"{image}\n")
            references.append((image.stem, crops.get(b"label-%09d" % index).decode(), folder.name))

(out / "images.txt").write_text("".join(images), encoding="utf-8")
with (out / "references.csv").open("w", encoding="utf-8", newline="") as file:
    csv.writer(file).writerows(references)
