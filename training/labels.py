"""Read labelled sentences, and keep those for measuring apart from those for training."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cogdebias.core.errors import CogDeBiasError, InputError
from cogdebias.core.progress import note
from cogdebias.core.tables.categories import named_categories
from cogdebias.core.tables.columns import clean_metadata
from cogdebias.core.tables.rows import READERS, Row, read_rows
from cogdebias.core.taxonomy import CATEGORIES, LANGUAGES
from cogdebias.core.text.language import detect_language
from cogdebias.core.text.script import fingerprint, letters
from cogdebias.pipeline import REVIEWS_FILE, WORK_FILE
from cogdebias.pipeline.reviews import given_verdicts
from cogdebias.training.dataset import INVENTED, Examples

OWN_EXAMPLES = Path(__file__).resolve().parent / "examples"
# Labels of real sentences, named by fingerprint: the sentences belong to their authors.
HASHED_LABELS = Path(__file__).resolve().parent / "hashed_labels.csv"
_COLUMNS = {
    "text": ["sentence"],
    "firm": ["company_id", "ticker", "company", "company_name"],
    "labels": ["label", "category"],
    "reference": ["reference_text", "rewrite"],
    **{name: [] for name in (*CATEGORIES, "genre", "sector", "split", "stratum")},
}
_WORDS = {"true": 1, "yes": 1, "x": 1, "false": 0, "no": 0}
# Rows with no firm are split in runs of this many, which keeps most pairs of near twins together.
_RUN = 20


def firm_key(firm: object) -> str:
    return letters(str(firm)).lstrip("0") or str(firm)


def as_examples(rows: list[Row]) -> Examples:
    columns = (
        np.array([row[name] for row in rows], dtype=object) for name in ("text", "language", "firm", "genre", "stratum")
    )
    strengths = np.array([row["strengths"] for row in rows], np.float32).reshape(-1, len(CATEGORIES))
    is_graded = np.array([row.get("is_graded", True) for row in rows], bool)[:, None]
    text, language, firm, genre, stratum = columns
    return Examples(text, language, firm, genre, stratum, (strengths > 0).astype(np.float32), strengths * is_graded)


def _strengths(row: Row) -> list[int]:
    if not any(name in row for name in CATEGORIES):
        cell: Any = row["labels"] or []
        named = named_categories(cell)
        return [int(name in named) for name in CATEGORIES]
    strengths = []
    for name in CATEGORIES:
        cell = str(row.get(name) or 0).lower()
        if cell not in _WORDS and not re.fullmatch(r"[0-5](?:[.,]0+)?", cell):
            raise InputError(f"{name} is '{cell}', and should be a severity from 1 to 5, or 0")
        strengths.append(_WORDS[cell] if cell in _WORDS else int(cell[0]))
    return strengths


def _read_table(path: Path) -> list[Row]:
    rows: list[Row] = []
    where = ""
    is_own = path.parent == OWN_EXAMPLES
    # Such a file, as `written_dev.csv`, is for measuring whether or not it has a `split` column.
    default_split = "dev" if re.search(r"(?:^|[\W_])(?:dev|test)$", path.stem.lower()) else ""
    try:
        for number, row in read_rows(path.name, path.read_bytes(), _COLUMNS):
            where = f", row {number}"
            if not row.get("text") or not row.keys() & {"labels", *CATEGORIES}:
                raise InputError("it needs a `text`, and either a column for each category or a `labels` column")
            rows.append(
                {
                    "text": str(row["text"]),
                    "language": detect_language(str(row["text"])),
                    "firm": firm_key(row["firm"])
                    if row.get("firm") is not None
                    else f"{path.stem}-{len(rows) // _RUN}",
                    "genre": row.get("genre") or path.stem,
                    "stratum": INVENTED if is_own else str(row.get("stratum") or path.stem).lower(),
                    "split": str(row.get("split") or default_split).lower(),
                    "strengths": _strengths(row),
                    "sector": clean_metadata({"sector": row.get("sector")}, {}).get("sector"),
                    "reference": row.get("reference"),
                }
            )
            where = ""
        if not rows:
            raise InputError("it has no rows under a `text` column")
    except (InputError, OSError) as error:
        raise CogDeBiasError(
            f"cannot use the labels in {path}{where}: {error.strerror if isinstance(error, OSError) else error}"
        ) from error
    if any(row["split"] for row in rows):  # where only the rows to measure on are marked, the others train
        rows = [row | {"split": row["split"] or "train"} for row in rows]
    is_graded = max(max(row["strengths"]) for row in rows) > 1  # a table of 0 and 1 says nothing of severity
    kept = [
        row | {"is_graded": is_graded, "key": fingerprint(row["text"])} for row in rows if row["language"] in LANGUAGES
    ]
    if len(kept) < len(rows):
        note(f"warning: {path}: {len(rows) - len(kept):,} rows are in neither English nor Chinese, and are left out")
    return kept


def _read_reviews(warehouse: Path) -> list[Row]:
    """Reviewers' verdicts. Most were drawn for their scores, so they count as mined."""
    return [
        {"text": text, "language": detect_language(text), "key": fingerprint(text), "genre": "review"}
        | {"firm": firm_key(firm.partition(":")[2]) if firm else f"review-{index // _RUN}"}
        | {"stratum": "mined", "split": "", "strengths": [int(name in labels) for name in CATEGORIES]}
        | {"is_graded": False, "sector": None, "reference": None}
        for index, (text, firm, labels) in enumerate(given_verdicts(warehouse))
    ]


def _read_all(paths: list[Path]) -> list[Row]:
    warehouses = [path for path in paths if (path / WORK_FILE).exists() or (path / REVIEWS_FILE).exists()]
    tables = [
        table
        for path in paths
        if path not in warehouses
        for table in (
            sorted(each for each in path.iterdir() if each.suffix.lower() in READERS) if path.is_dir() else [path]
        )
    ]
    return [row for rows in [*map(_read_reviews, warehouses), *map(_read_table, tables)] for row in rows]


@dataclass
class Labels:
    rows: list[Row]
    own: list[Row]

    @property
    def _held_back(self) -> list[Row]:
        return [row for row in self.rows if row["split"] not in ("", "train")]

    @property
    def held_back_firms(self) -> set[str]:
        return {row["firm"] for row in self._held_back}

    @property
    def measuring(self) -> list[Row]:
        """Every row but those marked for training and the project's own examples."""
        own = {row["key"] for row in self.own}
        rows = [row for row in self.rows if row["split"] != "train" and row["key"] not in own]
        if not rows:
            raise CogDeBiasError("there are no rows to measure on: all are marked for training")
        return rows

    def for_training(self, rows: list[Row]) -> list[Row]:
        """Without repeats, without the firms held back for measuring, and without any sentence that they also wrote."""
        firms, seen = self.held_back_firms, {row["key"] for row in self._held_back}
        kept = []
        for row in rows:
            if row["key"] not in seen and row["firm"] not in firms:
                seen.add(row["key"])
                kept.append(row)
        return kept


def read_labels(paths: list[Path]) -> Labels:
    return Labels(_read_all(paths), _read_all([OWN_EXAMPLES]))


def hashed_labels(corpus: dict[str, Row]) -> list[Row]:
    """The project's labels of real sentences, for those that `corpus` holds under their fingerprints."""
    with HASHED_LABELS.open(encoding="utf-8") as file:
        hashed = list(csv.DictReader(file))
    found = [
        corpus[row["fingerprint"]] | {"stratum": row["stratum"], "strengths": [int(row[name]) for name in CATEGORIES]}
        for row in hashed
        if row["fingerprint"] in corpus
    ]
    note(f"The corpus holds {len(found):,} of the {len(hashed):,} real sentences that the project has labels for")
    return found
