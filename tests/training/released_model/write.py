"""Writes the format 1 model beside this file, and its answers. Run it with the code of commit 56d054f:

PYTHONPATH=<that commit>/src:tests python tests/training/released_model/write.py
"""

import json
import shutil
import tempfile
from pathlib import Path

from tiny_encoder import write_tiny_encoder

from cogdebias.serving.scorer import Scorer
from cogdebias.settings import Settings
from cogdebias.training.fit import fit
from cogdebias.training.labels import OWN_EXAMPLES, as_examples, read_labels
from cogdebias.training.recipe import Recipe

HERE = Path(__file__).resolve().parent
TEXTS = [
    "We opened four stores in Ohio, and there is no doubt that we will dominate the market.",
    "Given all that we have already spent on the plant, we will finish it.",
    "Rent was paid in March.",
    "公司新开了四家门店，必将在竞争中脱颖而出。",
    "鉴于该项目前期投入巨大，公司决定继续推进。",
    "报告期内，公司支付租金三百万元。",
]

with tempfile.TemporaryDirectory() as work:
    base = write_tiny_encoder(Path(work) / "base")
    rows = read_labels([OWN_EXAMPLES / "written.csv"]).rows[::2]
    examples = as_examples([row | {"firm": str(at % 12 + 1)} for at, row in enumerate(rows)])
    fit(examples, Recipe(epochs=6, learning_rate=2e-3, search_trials=0), Path(work) / "model", base)
    shutil.copytree(Path(work) / "model", HERE / "model")
    scorer = Scorer(Settings(model=HERE / "model", base_model=base))
    answers = [
        {"text": text} | one | other
        for text, one, other in zip(TEXTS, scorer.score(TEXTS), scorer.embed(TEXTS), strict=True)
    ]
(HERE / "answers.jsonl").write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in answers), "utf-8")
