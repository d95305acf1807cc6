"""How often another way of writing a sentence changes its labels.

python benchmarks/spellings.py LABELS
"""

import sys
from pathlib import Path

from cogdebias.core.settings import load_settings
from cogdebias.core.text.script import traditional
from cogdebias.training.labels import read_labels
from cogdebias.udfs.client import shared_client
from cogdebias.udfs.scores import fused_scores

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
SPELLINGS = {
    "Upper case": str.upper,
    "Curly quotes": lambda text: text.replace("'", "’").replace('"', "”"),
    "Full-width forms": lambda text: text.translate(FULL_WIDTH),
    "Traditional characters": traditional,
}


def main() -> None:
    settings = load_settings()

    def labels(texts: list[str]) -> list[object]:
        return [row.get("labels") for row in fused_scores(texts, shared_client(settings), settings)]

    texts = [row["text"] for row in read_labels([Path(sys.argv[1])]).measuring]
    usual = dict(zip(texts, labels(texts), strict=True))
    for name, spell in SPELLINGS.items():
        changed = [text for text in texts if spell(text) != text]
        moved = sum(new != usual[text] for text, new in zip(changed, labels(list(map(spell, changed))), strict=True))
        print(f"{name}: the labels change for {moved} of {len(changed):,} sentences")


if __name__ == "__main__":
    main()
