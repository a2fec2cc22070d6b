"""A plain table, or logits, whose references are in another file."""

import io

import numpy as np
import pytest

from seqcal.errors import InputError
from seqcal.readers import Columns

OUTPUTS = {"o.csv": "id,prediction,confidence\n007,NA,0.1\n7,a b,0.2\nx,,0.3\n007,no,0.4\n"}
REFERENCES = {
    "r.csv": "id,reference\n7,a b\nx,\n007,NA\n",
    "r.tsv": "7\ta b\nx\t\n007\tNA\n",
    "r.jsonl": '{"id": 7, "text": "a b"}\n{"id": "x", "text": ""}\n{"id": "007", "text": "NA"}\n',
    "text": "\ufeff7 a b\r\n\r\nx\r\n007   NA\r\n",
    "r.txt": "clips/7.wav a b\nclips/x.wav\nclips/007.wav NA\n",
    "r.trn": "a { c / b } (7)\n(uh) (x)\nNA (007)\n",
    "r.stm": "7 A s 1 2 b\n7 A s 0 1 a\nx A s 0 1\n007 A s 0 1 <o,f0> NA\n",
    "tree/1/a.trans.txt": "7 a b\nx\n007 NA\n",
}


@pytest.mark.parametrize("name", REFERENCES)
def test_each_form_gives_the_same_outcomes(match, name):
    found = match(OUTPUTS, {name: REFERENCES[name]}, distances=True)
    assert found.references.tolist() == ["NA", "a b", "", "NA"]
    assert found.correct.tolist() == [True, True, True, False]
    assert (found.distances.tolist(), found.missed) == ([0, 0, 0, 2], 0)


def test_what_has_no_partner_is_counted_and_the_rest_stays_aligned(match):
    outputs = "file,prediction,confidence,kind,size\na,1,0.1,x,5\nb,2,0.2,y,6\nc,3,0.3,z,7\n"
    truth = "file,truth,font\nc,3,serif\na,0,sans\nd,4,mono\n"
    found = match(
        {"o.csv": outputs},
        {"r.csv": truth},
        columns=Columns(id="file", reference="truth"),
        categories=["kind", "font"],
        features=["size"],
    )
    assert (found.confidence.tolist(), found.correct.tolist()) == ([0.1, 0.3], [False, True])
    assert found.evidence.features()["size"].tolist() == [5, 7]
    assert found.categories["kind"].names == ["x", "z"]
    assert found.slices("font")["serif"].confidence.tolist() == [0.3]
    assert found.missed == 1
    assert "left out 1 row with no reference, such as 'b'" in found.notes[0]
    assert "and so no confidence, for 1 reference, such as 'd'" in found.notes[1]


@pytest.mark.parametrize(
    ("ids", "references", "message"),
    [
        (["a/1.jpg", "b/1.jpg"], "1 x", "'1' could be 'a/1.jpg' or 'b/1.jpg'"),
        (["1"], "1.png x\n1.jpg y", "could be"),
        (["1"], "a/1.png x\nb/1.png y", "'1' could be 'a/1.png' or 'b/1.png'"),
        (["a/1.jpg"], "b/1.jpg x", "none of its ids"),
        (["1"], "1 x\n1 y", "'1' has several references"),
        ([""], "1 x", "row 2, column 'id': the id is missing"),
        (["1"], "1\tx\tserif", "line 1: a list has an id and a text"),
        (["1"], "\n", "there are no references"),
    ],
)
def test_ids_that_are_unclear_are_refused(match, ids, references, message):
    outputs = "id,prediction,confidence\n" + "".join(f"{name},x,1\n" for name in ids)
    with pytest.raises(InputError, match=message):
        match({"o.csv": outputs}, {"text": references})


def test_references_that_look_like_the_wrong_ones_are_pointed_out(match):
    outputs = {"o.csv": "id,prediction,confidence\n7,a,1\n007,b,1\nx,y,1"}
    [empty] = match(outputs, {"r.csv": "id,reference\n7,\n007,\nx,y"}).notes
    assert "the reference of '7' is empty (2 in all)" in empty
    with pytest.raises(InputError, match=r"no output matches it\. It has 'Y' for 'y'"):
        match(outputs, {"r.csv": "id,reference\n7,\n007,\nx,Y"})


def test_logits_are_judged_by_a_references_file(match):
    frames = np.log([[[0.1, 0.8, 0.1]], [[0.1, 0.2, 0.7]], [[0.1, 0.3, 0.6]]])
    file = io.BytesIO()
    np.savez(file, logits=frames, blank=0, alphabet=["", "a", "b"], ids=["u", "v", "w"])
    found = match({"o.npz": file.getvalue()}, {"text": "w a\nu a"})
    assert found.correct.tolist() == [True, False]
    assert np.exp(found.evidence.log_confidence()) == pytest.approx([0.8, 0.6])
