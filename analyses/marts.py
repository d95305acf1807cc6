"""Reading the published tables."""

import polars as pl
from duckdb import DuckDBPyConnection

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.taxonomy import CATEGORIES

LANGUAGE_WARNING = (
    "Detection differs by language, so a gap between markets mixes a real difference with the detector's errors. "
    "Correct for them with `cogdebias review`."
)
CORRECTED_RATES = """select
    market, reviewed_count, "precision", corrected_rate, corrected_rate_low, corrected_rate_high, is_current
from corrected_rates
where genre = 'annual' and category = 'any'"""


def table(marts: DuckDBPyConnection, query: str) -> pl.DataFrame:
    rows: pl.DataFrame = marts.sql(query).pl()
    return rows


def count_column(category: str) -> str:
    name = category.strip().lower().replace(" ", "_").replace("-", "_")
    if name not in ("any", *CATEGORIES):
        raise CogDeBiasError(f"unknown category '{category}': choose from any, {', '.join(CATEGORIES)}")
    return "biased_count" if name == "any" else f"{name}_count"


def language_warning(marts: DuckDBPyConnection) -> str:
    """What must stand beside any comparison of markets."""
    uncorrected = marts.sql(
        "select market from sector_bias where genre = 'annual' and market is not null "
        "except select market from corrected_rates where genre = 'annual' and corrected_rate is not null"
    ).fetchall()
    return (
        LANGUAGE_WARNING
        if uncorrected
        else "These are the detector's own rates. Compare markets by the corrected ones."
    )
