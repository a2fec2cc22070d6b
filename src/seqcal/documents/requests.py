"""What the readers of entities and of answers both do with a request."""

from collections.abc import Collection, Sequence
from pathlib import Path

from seqcal.errors import InputError, nearest
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request
from seqcal.readers.text_files import check_saved
from seqcal.scores import Scores


def required_references(request: Request) -> Path:
    if request.references is None:
        raise InputError(f"{request.path}: it has no labels. Give their file with --references")
    check_saved(request.references)
    if request.references.is_dir():
        raise InputError(f"{request.references}: is a folder, and this format needs one file")
    return request.references


def as_requested(found: Predictions, request: Request) -> Predictions:
    """With only the features asked for. Its categories must include those asked for."""
    offered = found.evidence.features()
    check_categories(found, request)
    _check_known(request, "feature", request.features, offered)
    features = {name: offered[name] for name in request.features}
    score_name = found.evidence.score_name if isinstance(found.evidence, Scores) else None
    found.evidence = Scores(found.confidence, features, score_name=score_name)
    return found


def check_categories(found: Predictions, request: Request) -> None:
    _check_known(request, "category", request.categories, found.categories)


def _check_known(request: Request, kind: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in (name for name in names if name not in known):
        raise InputError(f"{request.path}: there is no {kind} {name!r}; {nearest(name, known)}")
