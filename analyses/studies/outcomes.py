"""Does a report's rate go with an outcome that the user supplies?"""

from collections import defaultdict

import polars as pl

from cogdebias.analyses.studies.fitting import Row, by_market, effect
from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.firms import Firms, Mention

METHOD = (
    "The change in the outcome for one more flag in 1,000 sentences. Least squares with firm and year effects, the log "
    "of length as a control, and errors clustered by firm. It shows association, not cause."
)


def _mentions(rows: pl.DataFrame) -> list[Mention]:
    return [Mention(*map(row.get, Mention._fields)) for row in rows.iter_rows(named=True)]


def _matches(reported: list[Mention], stated: list[Mention], overall: Firms) -> list[list[int]]:
    """For each outcome of one year, the places of its firm's reports.

    That year's own names go first, since a ticker that passed to another firm names neither overall.
    """
    found: list[list[int]] = [[] for _ in stated]
    for firms in (Firms(reported), overall):
        places = defaultdict(list)
        for place, mention in enumerate(reported):
            places[firms.id_of(mention)].append(place)
        found = [known or places[firms.id_of(mention)] for known, mention in zip(found, stated, strict=True)]
    return found


def joined(panel: pl.DataFrame, outcomes: pl.DataFrame | None) -> tuple[pl.DataFrame, str]:
    """The reports that have an outcome, and a note of how many rows found none."""
    if outcomes is None:
        raise CogDeBiasError("this study needs your outcomes: name their table with --outcomes")
    overall = Firms(_mentions(panel) + _mentions(outcomes))
    for mention in _mentions(outcomes):
        if len(overall.markets_of(mention)) > 1:
            name = mention.company_id or mention.ticker
            raise CogDeBiasError(f"the outcome of {name} matches reports in several markets: add a `market` column")
    parts = []
    for (year,), stated in outcomes.group_by("fiscal_year", maintain_order=True):
        reports = panel.filter(fiscal_year=year)
        matches = zip(_matches(_mentions(reports), _mentions(stated), overall), stated["outcome"], strict=True)
        pairs = [(place, outcome) for places, outcome in matches for place in places]
        if len(by_place := dict(pairs)) < len(pairs):
            raise CogDeBiasError(f"the outcomes have several rows for one firm in {year}: keep one")
        parts.append(reports[list(by_place)].with_columns(outcome=pl.Series(list(by_place.values()), dtype=pl.Float64)))
    if (matched := pl.concat(parts)).is_empty():
        raise CogDeBiasError("by firm and fiscal_year, the outcomes match no report")
    return matched, f"{len(matched):,} of the {len(outcomes):,} outcomes match a report."


def run(panel: pl.DataFrame) -> list[Row]:
    rate = 1000 * pl.col("flags") / pl.col("scored_count")
    return [
        {"market": market, "term": "flags in 1,000"} | effect(rows, rate, ["firm_id", "fiscal_year"], "outcome")
        for market, rows in by_market(panel)
    ]
