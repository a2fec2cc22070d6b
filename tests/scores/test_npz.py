import os
from pathlib import Path

import numpy as np
import pytest

from seqcal.errors import InputError
from seqcal.readers import Columns, read_predictions

CLASSES = dict(logits=np.log([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]]), labels=[0, 1])
ROWS = np.log([[0.2, 0.7, 0.1], [0.5, 0.2, 0.3], [0.1, 0.1, 0.8]])
SEQUENCES = dict(logits=[ROWS, ROWS], lengths=[3, 1], alphabet=["0", "7"], references=["07", "7"])
FRAMES = SEQUENCES | dict(blank=0)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(arrays, **options):
        path = tmp_path / "model.npz"
        np.savez(path, **{key: each for key, each in arrays.items() if each is not None})
        return read_predictions(path, **options)

    return saved_and_read


def test_classes(read):
    extra = dict(alphabet=["memo", "form", "bill"], page=[b"p1", b"p2"], ids=[7, 8])
    found = read(CLASSES | extra, categories=["page"], keep_texts=True)
    assert found.confidence == pytest.approx([0.7, 0.6])
    assert (found.correct.tolist(), found.labels.tolist()) == ([True, False], [0, 1])
    assert (found.texts.tolist(), found.references.tolist()) == (["memo", "bill"], ["memo", "form"])
    assert (found.categories["page"].names, found.ids.tolist()) == (["p1", "p2"], ["7", "8"])
    assert found.evidence.kind == "classes"


def test_other_names_scales_and_scores(read):
    arrays = dict(p=np.exp(CLASSES["logits"]), y=[0.0, 2.0])
    columns = Columns(confidence="p", reference="y")
    found = read(arrays, columns=columns, scale="probability", score="margin")
    assert found.confidence == pytest.approx([0.5, 0.3]) and found.correct.all()
    assert np.exp(found.evidence.log_confidence()) == pytest.approx([0.5, 0.3])


@pytest.mark.parametrize(
    ("kind", "texts", "confidence"),
    [
        (dict(blank=0), ["07", "0"], [0.613, 0.7]),
        (dict(blank=0, logits=ROWS[[0, 1, 2, 0]]), ["07", "0"], [0.613, 0.7]),
        (dict(end=0), ["0", "0"], [0.35, 0.7]),
        (dict(end=0, tokens=[[1, 2, 0], [2, -1, -1]]), ["07", "7"], [0.021, 0.1]),
        (dict(end=[], alphabet=["a", "b", "c"]), ["bac", "b"], [0.28, 0.7]),
    ],
)
def test_sequences(read, kind, texts, confidence):
    found = read(SEQUENCES | kind, keep_texts=True)
    assert found.texts.tolist() == texts
    assert found.confidence == pytest.approx(confidence)
    assert found.correct.tolist() == [texts[0] == "07", texts[1] == "7"]


def test_references_and_slices_may_come_from_another_file(read, tmp_path):
    path = tmp_path / "truth.csv"
    path.write_text("id,reference,font\nb,0,serif\na,7,sans\n")
    found = read(FRAMES | dict(ids=["a", "b"]), references=path, categories=["font"])
    assert found.correct.tolist() == [False, True]
    assert found.slices("font")["sans"].confidence == pytest.approx([0.613])


def test_given_outcomes_need_no_alphabet(read):
    arrays = FRAMES | dict(alphabet=None, references=None, correct=[0, 1])
    assert read(arrays).correct.tolist() == [False, True]


@pytest.mark.parametrize("arrays", [CLASSES, FRAMES])
def test_applying_needs_no_labels(read, arrays):
    found = read(arrays | dict(labels=None, references=None), labelled=False)
    assert found.correct is None and len(found) == 2


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (dict(arr_0=np.zeros((2, 19))), "no array 'logits'.*Its arrays: 'arr_0'"),
        (CLASSES | dict(labels=None), "no array 'labels'"),
        (CLASSES | dict(labels=[1, 3]), "labels holds 3, and must lie from 0 to 2"),
        (CLASSES | dict(labels=[0, 0.5]), "whole numbers"),
        (CLASSES | dict(labels=np.eye(2, 3)), r"'labels' has shape \(2, 3\)"),
        (CLASSES | dict(labels=np.array([0, 1], object)), "Python objects"),
        (CLASSES | dict(logits=np.exp(CLASSES["logits"])), "--scale probability"),
        (SEQUENCES, "'blank'.*'end'"),
        (FRAMES | dict(end=0), "'blank'.*'end'"),
        (FRAMES | dict(references=None), "no array 'references'"),
        (FRAMES | dict(references=[7, 7]), "'references' must hold texts"),
        (FRAMES | dict(alphabet=None), "alphabet"),
    ],
)
def test_a_bad_archive_is_named(read, arrays, message):
    with pytest.raises(InputError, match=rf"model\.npz: .*{message}"):
        read(arrays)


def test_a_file_cut_short_is_refused(tmp_path):
    path = tmp_path / "cut.npz"
    np.savez(path, **CLASSES)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="cut short"):
        read_predictions(path)


@pytest.mark.skipif("SEQCAL_DATA" not in os.environ, reason="needs SEQCAL_DATA")
def test_dit_has_its_published_accuracy():
    path = Path(os.environ["SEQCAL_DATA"], "documents/rvl_cdip/dit_first_page.npz")
    assert read_predictions(path).correct.mean() == pytest.approx(0.91291, abs=5e-6)


def test_bytes_in_another_encoding_are_refused(read):
    with pytest.raises(InputError, match=r"model.npz: 'page', near b'caf\\xe9': not UTF-8"):
        read(CLASSES | dict(page=[b"p1", b"caf\xe9"]), categories=["page"])


def test_features_are_refused_by_the_name_of_their_flag(read):
    with pytest.raises(InputError, match="--feature does not apply"):
        read(CLASSES, features=["length"])
