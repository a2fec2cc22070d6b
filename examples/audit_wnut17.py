import re
import sys
from pathlib import Path

from transformers import AutoModelForTokenClassification, AutoTokenizer

import seqcal
from seqcal.documents import entities_from_logits

tokenizer = AutoTokenizer.from_pretrained("dslim/bert-base-NER")
model = AutoModelForTokenClassification.from_pretrained("dslim/bert-base-NER").requires_grad_(False)
blocks = re.split(r"\n\s*\n", Path(sys.argv[1]).read_text("utf-8").strip())
words, tags = ([[row.split("\t")[at] for row in b.split("\n")] for b in blocks] for at in (0, 1))
inputs = [tokenizer(each, is_split_into_words=True, return_tensors="pt") for each in words]
logits, word_ids = [model(**each).logits for each in inputs], [each.word_ids() for each in inputs]

names = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
names |= {"product": "MISC", "creative-work": "MISC"}
found = entities_from_logits(logits, word_ids, model.config.id2label, words, tags, rename=names)
seqcal.audit({"bert-base-NER": found}, out="wnut17.html", by="field", max_error=0.25)
