"""CSV and TSV as people save them."""

import pytest

HEADER = "prediction,reference,confidence\n"
BODY = "007,7,0.25\nNA,NA,0.5\n,café,0.07\n1e5,1e5,1\n"
CLEAN = HEADER + BODY
SAVED_OTHERWISE = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal comma": CLEAN.replace("0.25", '"0,25"'),
    "percent signs": CLEAN.replace("0.25", "25%").replace("0.07", "7\u00a0%"),
    "header in capitals": HEADER.upper() + BODY,
    "spaces after separators": CLEAN.replace("NA", '"N,A"').replace(",", ", "),
    "title": 'Run 3, "final"\n\nconfidence\n' + CLEAN,
    "title of two lines in a cell": '"Run\n3",,\n' + CLEAN,
    "empty lines above": "\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("NA,NA", "\n,,\nNA,NA") + "\n\n",
    "row of spaces": CLEAN.replace("NA,NA", "  \nNA,NA"),
    "separator after each row": CLEAN.replace("\n", ",\n"),
    "separator after the header": HEADER.replace("\n", ",\n") + BODY,
    "separator after the data": HEADER + BODY.replace("\n", ",\n"),
    "line break in a cell": CLEAN.replace("NA", '"N\nA"'),
    "long cell": CLEAN.replace("NA", '"' + "word\n" * 50_000 + '"'),
    "quote inside a word": CLEAN.replace("NA", '5"'),
}


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_each_form_gives_the_clean_files_result(read, form):
    found = read(SAVED_OTHERWISE[form])
    assert found.confidence.tolist() == [0.25, 0.5, 0.07, 1]
    assert found.correct.tolist() == [False, True, False, True]


def test_rows_above_the_header_are_not_skipped_silently(read):
    assert "the header is row 2" in read("a,a,0.5\n" + CLEAN).notes[0]


@pytest.mark.parametrize(
    ("rows", "correct"),
    [
        ('"Hello\tHello\t0.5\nworld"\tworld\t0.5\n', [False, False]),
        ('"Hello\t"Hello\t0.5\n"\t"\t0.5\n', [True, True]),
        ('"say ""hi"""\t"say ""hi"""\t0.5\n"a\nb"\t"a\nb"\t0.5\n', [True, True]),
    ],
    ids=["across rows", "never closed", "properly quoted"],
)
def test_a_quote_in_a_tsv_swallows_no_row(read, rows, correct):
    assert read(HEADER.replace(",", "\t") + rows, "t.tsv").correct.tolist() == correct


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: the file is empty"),
        ("\n \n", "t.csv: there is no header"),
        (HEADER, "t.csv: there are no rows below the header"),
        (HEADER.rstrip(), "t.csv: there are no rows below the header"),
        (BODY, "no column 'confidence'. Name the one to use with --confidence. Its columns: '007'"),
        ("Run 3\nscore;ok\n0,5;1\n", "Its columns: 'score', 'ok'"),
        ("confidence,correct,confidence\n1,1,0\n", "2 columns are named 'confidence'"),
        (CLEAN + "a,a,0,5\n", "t.csv, row 6: the header has 3 cells and this row has 4"),
        (CLEAN + "a,0.5\n", "t.csv, row 6: the header has 3 cells and this row has 2"),
        (CLEAN + '"a,a,0.5\nb,b,0.5\n', "t.csv, row 6: a quoted cell is not closed"),
        (CLEAN + CLEAN, "row 6, column 'confidence': 'confidence' is not a number"),
        ("Title\n\n" + CLEAN + "\na,a,x\n", "row 9, column 'confidence': 'x' is not a number"),
        (CLEAN + "Total,,1.82\n", "If this row holds totals, remove it"),
        (CLEAN.encode("latin-1"), r"caf\xe9,0.07\n1e5,': not UTF-8 text"),
        (CLEAN.encode("utf-16"), "not UTF-8 text"),
    ],
)
def test_a_fault_is_named_with_its_place(refusal, content, message):
    assert message in refusal(content)


def test_an_irregular_row_late_in_a_long_file_loses_and_repeats_nothing(read, refusal):
    scores = [row / 200_000 for row in range(200_000)]
    lines = [f"a,a,{score}\n" for score in scores]
    lines.insert(150_000, " \n")
    content = "Title\n" + HEADER + "\n" + "".join(lines)
    assert read(content).confidence.tolist() == scores
    assert "row 200005, column 'confidence'" in refusal(content + "a,a,\n")


@pytest.mark.parametrize("between", ["", "b,b,0.5\n", "\r\n"])
@pytest.mark.parametrize("rows", ['"Hello,Hello,0.5\n{}5",5,0.5\n', 'a,"a,0.5\n{}b,b",0.5\n'])
def test_two_stray_quotes_do_not_merge_rows(refusal, rows, between):
    assert "row 6: a quote opens here" in refusal(CLEAN + rows.format(between))


def test_an_address_with_commas_on_two_lines_is_one_cell(read):
    rows = '"1 Main St, Flat, Rear\nTown",x,0.5\n'
    assert read(HEADER + rows).confidence.tolist() == [0.5]
