import pytest

from seqcal.errors import InputError
from seqcal.readers import Columns, read_predictions


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read that file."""

    def read(content, name="t.csv", columns=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_predictions(path, Columns(**columns or {}), **options)

    return read


@pytest.fixture
def refusal(read):
    """The message with which `read` refuses a file."""

    def refusal(*args, **options):
        with pytest.raises(InputError) as error:
            read(*args, **options)
        return str(error.value)

    return refusal


@pytest.fixture
def match(tmp_path):
    """Save outputs and references, each a file or the files of one folder, and read them."""

    def save(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / next(iter(files)).split("/")[0] if files else None

    def match(outputs, references, **options):
        return read_predictions(
            save(outputs), references=save(references), keep_texts=True, **options
        )

    return match
