"""Read a user's table of outcomes, one for a firm and fiscal year."""

import math
import re
from pathlib import Path

import polars as pl

from cogdebias.core.errors import CogDeBiasError, InputError
from cogdebias.core.tables.columns import METADATA_COLUMNS, clean_metadata
from cogdebias.core.tables.rows import read_rows

_KEYS = {"company_id": pl.String, "ticker": pl.String, "market": pl.String, "fiscal_year": pl.Int32}
_COLUMNS = {name: METADATA_COLUMNS[name] for name in (*_KEYS, "cik")} | {"outcome": ["return", "value"]}


def _number(cell: object, has_decimal_comma: bool) -> float:
    text = re.sub(r"\s", "", str(cell)).replace("−", "-")
    if not has_decimal_comma and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}%?", text):
        raise InputError(f"outcome is '{cell}', whose comma may mark thousands or decimals: write it without one")
    text = text.replace(".", "").replace(",", ".") if has_decimal_comma else text.replace(",", "")
    try:
        if math.isfinite(number := float(text.removesuffix("%"))):
            return number / 100 if text.endswith("%") else number
    except ValueError:
        pass
    raise InputError(f"outcome is '{cell}', and should be a number")


def read_outcomes(path: Path) -> pl.DataFrame:
    """A row with an empty outcome is left out."""
    kept, where = [], ""
    try:
        rows = [
            (at, row) for at, row in read_rows(path.name, path.read_bytes(), _COLUMNS) if row.get("outcome") is not None
        ]
        is_comma = any(re.search(r"(?:^-?0,\d+|,(?:\d\d?|\d{4,}))\s?%?$", str(row["outcome"])) for _, row in rows)
        for number, row in rows:
            where = f", row {number}"
            facts = clean_metadata(row, {})
            if "fiscal_year" not in facts or not facts.keys() & {"company_id", "ticker"}:
                raise InputError("it needs a `fiscal_year`, and a `ticker` or `company_id`")
            kept.append(facts | {"outcome": _number(row["outcome"], is_comma)})
        if not kept:
            raise InputError("it has no rows under an `outcome` column")
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CogDeBiasError(f"cannot use the outcomes in {path}{where}: {cause}") from error
    return pl.DataFrame(kept, _KEYS | {"outcome": pl.Float64})
