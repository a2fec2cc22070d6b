"""Reads listed crops with PP-OCR, and prints the lines that PaddleOCR's infer_rec.py writes.

pip install rapidocr onnxruntime
python examples/run_ppocr.py validation/images.txt > validation/ppocr.txt
"""

import sys
from pathlib import Path

from rapidocr import RapidOCR

engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1})
for image in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
    result = engine(image, use_det=False, use_cls=False)
    print(image, result.txts[0], result.scores[0], sep="\t")
