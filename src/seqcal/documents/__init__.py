"""Confidence for document understanding. See docs/documents.md and docs/pages.md."""

from seqcal.documents.anls import anls
from seqcal.documents.answers import Answer, generated_answers, most_confident
from seqcal.documents.entities import Entities, entities_from_logits, entities_from_tags
from seqcal.documents.extractive import extract_answer
from seqcal.documents.page_comparison import compare_pages
from seqcal.documents.pages import Pages
from seqcal.documents.questions import answer_predictions
from seqcal.documents.subwords import word_logits
from seqcal.documents.tags import Span, tagged_spans
from seqcal.documents.tallies import Tally

__all__ = [
    "Answer",
    "Entities",
    "Pages",
    "Span",
    "Tally",
    "anls",
    "answer_predictions",
    "compare_pages",
    "entities_from_logits",
    "entities_from_tags",
    "extract_answer",
    "generated_answers",
    "most_confident",
    "tagged_spans",
    "word_logits",
]
