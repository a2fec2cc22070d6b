"""Archives with a classifier's logits for each page of each document. See docs/pages.md."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from seqcal.documents.pages import STRATEGIES, Pages
from seqcal.errors import InputError
from seqcal.metrics.groups import group_codes
from seqcal.metrics.samples import Integers
from seqcal.readers.archives import MEMBERS, PAGE_COUNTS, Arrays, opened
from seqcal.readers.request import Request
from seqcal.scores import ClassLogits
from seqcal.scores.arrays import Array
from seqcal.scores.softmax import Scale


class LabelledPages(NamedTuple):
    pages: Pages
    labels: Integers
    groups: Integers | None


def combined_pages(arrays: Arrays, request: Request) -> ClassLogits:
    pages = _pages(arrays, request)
    if request.combine is None:
        raise InputError(f"it holds pages. Say how to --combine them: {', '.join(STRATEGIES)}")
    return pages.combined(request.combine, request.page_temperature or 1.0)


def read_pages(requests: Sequence[Request]) -> LabelledPages:
    """From one archive of pages, or from one for each page of the same documents, in order."""
    first = requests[0]
    pages = _pages_by_file(requests) if requests[1:] else None
    with opened(first.path) as arrays:
        pages = pages or _pages(arrays, first)
        labels = pages.checked(arrays.column(first.columns.reference or "labels", len(pages)))
        groups = [group_codes(arrays.column(n, len(pages)), len(pages)) for n in first.categories]
    return LabelledPages(pages, labels, groups[0] if groups else None)


def _pages_by_file(requests: Sequence[Request]) -> Pages:
    first, logits = requests[0], []
    shared: dict[str, Array] = {}
    for request in requests:
        with opened(request.path) as arrays:
            logits.append(_one_page(arrays, request))
            if logits[-1].shape != logits[0].shape:
                raise InputError(
                    f"its logits have shape {logits[-1].shape}, and those of {first.path} "
                    f"{logits[0].shape}. If some documents have fewer pages, "
                    f"save one archive with {PAGE_COUNTS!r}"
                )
            for name in (first.columns.reference or "labels", "ids", "alphabet"):
                own = arrays.optional(name)
                if own is not None and not np.array_equal(own, shared.setdefault(name, own)):
                    raise InputError(
                        f"its {name!r} and that of an earlier file differ. "
                        "Each must hold the same documents and classes in the same order"
                    )
    return Pages(np.stack(logits, axis=1), scale=cast(Scale | None, first.scale))


def _one_page(arrays: Arrays, request: Request) -> Array:
    if PAGE_COUNTS in arrays:
        raise InputError("it holds all the pages of its documents, so give it alone")
    logits = arrays.logits(request)
    ClassLogits(logits, scale=cast(Scale | None, request.scale))  # so that a fault names its file
    return logits


def _pages(arrays: Arrays, request: Request) -> Pages:
    counts = arrays.require(PAGE_COUNTS, " Pages need it, with each document's number of them.")
    for other in (MEMBERS, "blank", "end", "lengths"):
        if other in arrays:
            raise InputError(
                f"{PAGE_COUNTS!r} is for one classifier's pages, and can't go with {other!r}"
            )
    logits = arrays.logits(request)
    if not counts.ndim and logits.ndim == 3:
        counts = np.full(len(logits), counts)
    try:
        return Pages(logits, counts, scale=cast(Scale | None, request.scale))
    except InputError as error:
        raise InputError(str(error).replace("lengths", PAGE_COUNTS)) from None
