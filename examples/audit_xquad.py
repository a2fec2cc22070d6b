import json
import sys
from pathlib import Path

from transformers import AutoModelForQuestionAnswering, AutoTokenizer

import seqcal
from seqcal.documents import answer_predictions, extract_answer

name = "distilbert/distilbert-base-cased-distilled-squad"
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForQuestionAnswering.from_pretrained(name).requires_grad_(False)
windows = dict(truncation="only_second", max_length=384, stride=128, return_overflowing_tokens=True)
articles = json.loads(Path(sys.argv[1]).read_bytes())["data"]
asked = [(q, p["context"]) for each in articles for p in each["paragraphs"] for q in p["qas"]]
answers, truth = [], [[each["text"] for each in q["answers"]] for q, _ in asked]
for q, context in asked:
    x = tokenizer(q["question"], context, padding=True, return_tensors="pt", **windows)
    y = model(x.input_ids, x.attention_mask)
    offsets = [each.offsets for each in x.encodings]
    inside = [[part == 1 for part in each.sequence_ids] for each in x.encodings]
    answers.append(extract_answer(y.start_logits, y.end_logits, offsets, inside, context))
found = answer_predictions(answers, truth, ids=[q["question"] for q, _ in asked])
seqcal.audit({name: found}, out="xquad.html", groups=[text for _, text in asked], max_error=0.1)
