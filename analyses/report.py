"""One self-contained page with the studies, their plots, the method and the provenance."""

from datetime import date
from importlib.metadata import version

import polars as pl
from duckdb import DuckDBPyConnection

from cogdebias.analyses import plots
from cogdebias.analyses.marts import CORRECTED_RATES, language_warning, table
from cogdebias.analyses.pages import render
from cogdebias.analyses.studies import run_study
from cogdebias.core.taxonomy import CATEGORIES

_TOTALS = """sum(filing_count)::bigint as reports, sum(scored_count)::bigint as sentences,
    sum(biased_count)::bigint as flagged, 1000 * flagged / sentences as rate"""
_ANNUAL = "from sector_bias where genre = 'annual' and scored_count > 0 group by all"
_BY_CATEGORY = ", ".join(f"sum({name}_count)::bigint as {name}" for name in CATEGORIES)
_QUERIES = {
    "markets": f"select market, {_TOTALS}, {_BY_CATEGORY} {_ANNUAL} order by market",
    "corrected": CORRECTED_RATES,
    "sectors": f"select market, sector, {_TOTALS} {_ANNUAL} order by market, rate desc",
    "years": f"""
        from (select distinct market, fiscal_year from coverage where genre = 'annual' and market is not null)
        left join (select market, fiscal_year, {_TOTALS} {_ANNUAL}) using (market, fiscal_year)
        where fiscal_year is not null order by market, fiscal_year""",
    "stress": """
        select * exclude (genre, section, category) from stress_comparison
        where genre = 'annual' and category = 'any' order by market, definition, measure""",
    "provenance": "unpivot (select columns(*)::varchar from provenance join warehouse_info using (model_version)) "
    "on * into name setting value value",
    "coverage": "select market, genre, min(fiscal_year) as first_year, max(fiscal_year) as last_year, "
    "sum(columns('^(loaded|filing|excluded|unread|undated|failed)_count'))::bigint from coverage "
    "group by market, genre order by market, genre",
    "events": "select event_date, market, coalesce(sector, 'all') as sector, event_name, source from stress_events",
}


def report_page(marts: DuckDBPyConnection, outcomes: pl.DataFrame | None) -> str:
    tables = {name: table(marts, query) for name, query in _QUERIES.items()}
    drawn = {"sectors": plots.sectors, "years": plots.years, "stress": plots.stress}
    images = {name: plots.by_market(tables[name], draw) for name, draw in drawn.items()}
    tables["stress"] = tables["stress"].select(pl.exclude("^.*_mean_.*$"))
    names = ["stress", "trends", "markets", *([] if outcomes is None else ["outcomes"])]
    studies = {name: run_study(name, marts, outcomes=outcomes) for name in names}
    about = {"today": date.today(), "version": version("cogdebias"), "warning": language_warning(marts)}
    return render("report.html", tables=tables, plots=images, studies=studies, **about)
