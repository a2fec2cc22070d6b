"""Predictions built from arrays, and the rows that they give back."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from seqcal.errors import InputError
from seqcal.readers import Predictions, read_predictions, table


def test_texts_in_memory_are_compared_as_in_files():
    found = Predictions.from_texts(
        [0.1, 0.2, 0.3, 0.4],
        ["007", " Café", "", "kitten"],
        ["7", "cafe", "?", "sitting"],
        normalize=True,
    )
    assert found.correct.tolist() == [False, True, False, False]
    assert found.distances.tolist() == [2, 0, 1, 3]


def test_groups_are_numbered_alike_in_any_order_of_rows(read):
    for rows, expected in [("b\n1,1,a", [1, 0]), ("a\n1,1,b", [0, 1])]:
        found = read(f"confidence,correct,page\n1,1,{rows}\n", categories=["page"])
        assert found.groups("page").tolist() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (dict(confidence=[0.5, 96]), r"confidence\[1\] is 96"),
        (dict(confidence=[0.5, None]), r"confidence\[1\] is nan"),
        (dict(confidence=[[0.5], [0.5, 1]]), "confidence must hold numbers"),
        (dict(correct=[1]), "correct has 1"),
        (dict(categories={"page": [1]}), "category 'page' has 1"),
        (dict(texts=["a", float("nan")]), "text 1 is nan, not a string"),
        (dict(group="page"), "not one of the categories"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Predictions(**{"confidence": [0.5, 0.5]} | arguments)


def test_a_csvs_rows_come_back_as_written_and_in_step_with_the_items(read):
    rows = "".join(f"{n / 1e5:.5f},00{n},NA\n" + "\n" * (n % 9999 == 0) for n in range(100_000))
    found = read("Title\nconfidence,id,id\n" + rows, labelled=False)
    batches = list(found.rows())
    assert len(batches) > 1
    whole = pa.Table.from_batches(batches)
    assert np.array_equal(whole.column(0).cast(pa.float64()), found.confidence)
    assert [column[7].as_py() for column in whole.columns] == ["0.00007", "007", "NA"]


def test_json_lines_come_back_with_every_key(read, monkeypatch):
    monkeypatch.setattr(table, "BLOCK_BYTES", 10)
    lines = '{"confidence": 1, "id": 7, "n": 1}\n\n{"confidence": 0.5, "id": "007", "box": [1]}\n'
    found = read(lines, "t.jsonl", labelled=False)
    assert pa.Table.from_batches(found.rows()).to_pydict() == {
        "confidence": [1, 0.5],
        "id": ["7", "007"],
        "n": [1, None],
        "box": [None, "[1]"],
    }


def test_parquet_comes_back_with_its_types(tmp_path):
    saved = pa.table({"confidence": pa.array([0.5], pa.float32()), "box": [[1, 2]]})
    pq.write_table(saved, tmp_path / "t.parquet")
    found = read_predictions(tmp_path / "t.parquet", labelled=False)
    assert pa.Table.from_batches(found.rows()).equals(saved)


def test_reading_english_loads_nothing_heavy(tmp_path):
    (tmp_path / "t.csv").write_text("confidence,prediction,reference\n1,É,e\n", encoding="utf-8")
    program = (
        "import sys; from seqcal.readers import read_predictions as read;"
        "read('t.csv', normalize=True); print({'opencc', 'scipy', 'torch'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"set()"
    )
