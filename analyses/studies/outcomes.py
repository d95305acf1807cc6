"""Does a report's rate go with an outcome that the user supplies?"""

import polars as pl

from cogdebias.analyses.studies.fitting import Row, by_market, effect
from cogdebias.core.errors import CogDeBiasError

METHOD = (
    "The change in the outcome for one more flag in 1,000 sentences. Least squares with firm and year effects, the log "
    "of length as a control, and errors clustered by firm. It shows association, not cause."
)


def joined(panel: pl.DataFrame, outcomes: pl.DataFrame | None) -> tuple[pl.DataFrame, str]:
    """The reports that have an outcome, and a note of how many rows found none."""
    if outcomes is None:
        raise CogDeBiasError("this study needs your outcomes: name their table with --outcomes")
    key = "company_id" if outcomes["company_id"].null_count() == 0 else "ticker"
    keys = [key, "fiscal_year", *(["market"] if outcomes["market"].null_count() == 0 else [])]
    panel, outcomes = (each.with_columns(pl.col(key).str.strip_chars_start("0")) for each in (panel, outcomes))
    if outcomes.select(keys).is_duplicated().any():
        raise CogDeBiasError(f"the outcomes have several rows for one {key} and fiscal_year: keep one")
    matched = panel.join(outcomes.select(*keys, "outcome"), keys)
    if matched.is_empty() or matched.select(keys).is_duplicated().any():
        cause = "no report" if matched.is_empty() else "reports in several markets: add a `market` column"
        raise CogDeBiasError(f"by {key} and fiscal_year, the outcomes match {cause}")
    return matched, f"{len(matched):,} of the {len(outcomes):,} outcomes match a report."


def run(panel: pl.DataFrame) -> list[Row]:
    rate = 1000 * pl.col("flags") / pl.col("scored_count")
    return [
        {"market": market, "term": "flags in 1,000"} | effect(rows, rate, ["firm_id", "fiscal_year"], "outcome")
        for market, rows in by_market(panel)
    ]
