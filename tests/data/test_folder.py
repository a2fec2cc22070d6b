"""A folder of images, with its label file as people and spreadsheets write it."""

import pytest

from seqcal.data.folder import LabelledFolder, read_labels
from seqcal.data.source import Sample
from seqcal.errors import InputError


@pytest.fixture
def labels_of(tmp_path):
    def parse(text, encoding="utf-8"):
        (tmp_path / "labels.txt").write_bytes(text.encode(encoding))
        return read_labels(tmp_path / "labels.txt")

    return parse


@pytest.mark.parametrize(
    "text",
    [
        "a.png\tCafé\nimg/b 2.JPG\tNew York\n",
        "a.png Café\nimg/b 2.JPG New York",
        "a.png,Café\r\nimg\\b 2.JPG,New York\r\n",
        "a.png | Café \rimg/b 2.JPG | New York \r",
        'a.png, "Café"\nimg/b 2.JPG, "New York"\n',
        '\ufeff"a.png";"Café"\n"img/b 2.JPG";"New York"\n',
        "Shop signs, v1.2 final;;\n\nFILE;Label;\na.png;Café;\n;;\n\nimg/b 2.JPG;New York;\n",
    ],
    ids=["tabs", "spaces", "windows", "padded", "icdar", "quoted", "spreadsheet"],
)
def test_every_usual_form_gives_the_same_rows(labels_of, text):
    assert labels_of(text) == [("a.png", "Café"), ("img/b 2.JPG", "New York")]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ('a.png,"1,000"', "1,000"),
        ("a.png\t1,000", "1,000"),
        ("a.png 007", "007"),
        ("a.png see b.png", "see b.png"),
        ('a.png,"say ""hi"""', 'say "hi"'),
        ('a.png, "say \\"hi\\""', 'say "hi"'),
        ('a.png\t"open', '"open'),
        ("a.png", ""),
    ],
)
def test_a_label_is_kept_as_written(labels_of, line, label):
    assert labels_of(f"{line}\nz.png z")[0] == ("a.png", label)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line starts with an image's file name"),
        ("a.png,x\nb.png,1,000", "line 2: more than two columns"),
        ("a.png x\n\na.png y", "line 3: 'a.png' is listed twice"),
        ("a.png x\nstray words", "line 2: expected an image's file name"),
        ("a.heic x\nb.png y", "line 1: expected an image's file name"),
        ("label,file\nx,a.png\ny,b.png", "put the name first"),
        ("a.png\nb.png", "no label follows any file name"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(labels_of, text, message):
    with pytest.raises(InputError, match=f"labels.txt.*{message}"):
        labels_of(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused(labels_of, encoding):
    with pytest.raises(InputError, match="save the file as UTF-8"):
        labels_of("a.png Café", encoding)


def test_samples_are_named_after_the_folder_and_a_lost_image_is_empty(tmp_path, picture, read):
    folder = tmp_path / "signs"
    folder.mkdir()
    (folder / "a.bmp").write_bytes(picture("Exit"))
    (folder / "labels.txt").write_text("a.bmp Exit\nlost.bmp Way\n")
    source = LabelledFolder(path="signs")
    assert read(source) == [
        Sample("signs/a.bmp", "signs", "Exit", picture("Exit")),
        Sample("signs/lost.bmp", "signs", "Way", b""),
    ]
    assert source.files(tmp_path) == [folder / "a.bmp", folder / "labels.txt"]
    assert read(LabelledFolder(path="signs", name="mine"))[0][:2] == ("mine/a.bmp", "mine")


def test_a_missing_label_file_points_to_the_data_root(tmp_path):
    with pytest.raises(InputError, match=r"labels\.txt: no such label file; is data_root right"):
        LabelledFolder(path="signs").files(tmp_path)
