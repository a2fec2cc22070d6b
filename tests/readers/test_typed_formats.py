"""JSON Lines and Parquet, whose cells have types, and the choice of format."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from seqcal.errors import InputError
from seqcal.readers import read_predictions, table

LINE = '{"confidence": 0.5, "prediction": "a", "reference": "a"}\n'


def json_lines(*rows):
    keys = "confidence", "prediction", "reference"
    return "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows)


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        [(0.25, "007", "7"), (1, "", "")],
        [(0.25, "2024-01-01", "2024-01-01 00:00:00"), (1, "2024-01-01", "2024-01-01")],
        [(0.25, 2**60, 2**60 + 1), (1, 3, 3)],
        [("0.25", "007", 7), (1, 3.0, 3)],
    ],
    ids=["text", "dates", "class numbers", "mixed types"],
)
@pytest.mark.parametrize("opening", ["", "\ufeff", "\n \n"])
def test_json_lines_keep_labels_as_they_are(read, rows, opening):
    found = read(opening + json_lines(*rows), "t.jsonl")
    assert found.confidence.tolist() == [0.25, 1]
    assert found.correct.tolist() == [False, True]


@pytest.mark.parametrize("block_bytes", [10, 1000])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        (json_lines((None, "a", "a")), "line 4, column 'confidence': the confidence is missing"),
        (json_lines((True, "a", "a")), "line 4, column 'confidence': 'true' is not a number"),
        (json_lines((0.5, None, "a")), "line 4, column 'prediction': the text is missing"),
        (json_lines((0.5, "a", ["a"])), "line 4, column 'reference': holds a list"),
        ('{"confidence": 0.5, "prediction": "a"}', "line 4, column 'reference': the text is"),
        (LINE[:30], "line 4: not valid JSON"),
        ("[" + LINE, "line 4: a JSON array starts here"),
        ("null\n", "line 4: this is not an object"),
    ],
)
def test_a_fault_in_json_lines_is_named_with_its_line(
    refusal, monkeypatch, block_bytes, line, message
):
    monkeypatch.setattr(table, "BLOCK_BYTES", block_bytes)
    assert message in refusal(LINE + "\n" + LINE + line, "t.jsonl")


def test_the_pipelines_parquet_is_judged_by_its_outcome_column(read):
    content = parquet(
        id=["b/1", "a/1", "b/2"],
        dataset=pa.array(["b", "a", "b"]).dictionary_encode(),
        prediction=["cat", "", "dog"],
        reference=["cat", "007", "Dog"],
        correct=[True, False, True],
        confidence=[0.9, 0.1, 0.8],
        log_confidence=[-0.105, -2.303, -0.223],
        confidence_temperature=[0.7, 0.2, 0.6],
    )
    found = read(content, "t.parquet", categories=["dataset"])
    assert found.correct.tolist() == [True, False, True]
    slices = {name: sorted(part.confidence) for name, part in found.slices("dataset").items()}
    assert slices == {"a": [0.1], "b": [0.8, 0.9]}
    tempered = read(content, "t.parquet", {"confidence": "confidence_temperature"})
    assert tempered.confidence.tolist() == [0.7, 0.2, 0.6]


def test_parquet_numbers_of_any_type_are_read(read):
    content = parquet(confidence=pa.array([0.5, 0.25], pa.float32()), correct=[1.0, 0.0])
    found = read(content, "t.parquet")
    assert (found.confidence.tolist(), found.correct.tolist()) == ([0.5, 0.25], [True, False])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (parquet(confidence=[0.5, None], correct=[1, 0]), "row 2, column 'confidence': the conf"),
        (parquet(confidence=[0.5, 0.5], correct=[True, None]), "row 2, column 'correct': the out"),
        (parquet(confidence=[[0.5]], correct=[1]), "column 'confidence': holds list"),
        (parquet(confidence=[], correct=[]), "there are no rows"),
        (parquet(confidence=[0.5], correct=[1])[:-9], "t.parquet: not readable as Parquet"),
        (parquet(confidence=[0.5], correct=pa.array([b"\xff"]).view(pa.string())), "not readable"),
    ],
    ids=["null confidence", "null outcome", "list", "no rows", "cut short", "damaged text"],
)
def test_a_fault_in_parquet_is_named(refusal, content, message):
    assert message in refusal(content, "t.parquet")


def test_the_format_comes_from_the_name_or_the_option(read, refusal):
    assert read(LINE, "T.NDJSON").confidence.tolist() == [0.5]
    assert read(LINE, "t.log", file_format="jsonl").confidence.tolist() == [0.5]
    assert "say which with --format" in refusal(LINE, "t.log")
    assert "did you mean 'parquet'?" in refusal(LINE, file_format="parket")


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_predictions(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_predictions(tmp_path)
