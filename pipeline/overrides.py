"""Store what a metadata table states about landed filings. It outlives the run, and staging prefers it."""

from pathlib import Path

import pyarrow as pa

from cogdebias.core.progress import note
from cogdebias.ingestion.metadata.stated import Candidate, StatedRow, match
from cogdebias.pipeline.store import Store

_CANDIDATES = """
    with paths as (select unnest(filing_ids) as filing_id, source_path from raw.sources),
    stated as (select filing_id, map(list(field), list(value)) as stated from raw.overrides group by 1)
    select
        filing_id, coalesce(paths.source_path, filings.source_path),
        coalesce(stated['company_id'], company_id), coalesce(stated['ticker'], ticker),
        coalesce(stated['company_name'], company_name), coalesce(stated['market'], market),
        coalesce(stated['fiscal_year']::integer, fiscal_year),
        coalesce(stated['genre'], genre), coalesce(stated['is_amendment']::boolean, is_amendment, false)
    from raw.filings
    left join paths using (filing_id)
    left join stated using (filing_id)
"""
_UPSERT = """
    begin;
    create temporary table changed as
        (from stated anti join (from raw.overrides where is_explicit) as kept
            on stated.filing_id = kept.filing_id and stated.field = kept.field and not stated.is_explicit)
        except from raw.overrides;
    insert or replace into raw.overrides from changed;
    delete from raw.quality where filing_id in (select filing_id from changed);
    drop table changed;
    commit
"""


def apply_stated(store: Store, table: Path, rows: list[StatedRow], is_explicit: bool) -> None:
    """A folder's own table speaks only of the files in that folder, and never undoes what `--metadata` stated."""
    candidates = [Candidate(*row) for row in store.connection.execute(_CANDIDATES).fetchall()]
    if not is_explicit:
        candidates = [each for each in candidates if Path(each.path).is_relative_to(table.parent.resolve())]
    values, unmatched = match(rows, candidates)
    for row in unmatched:
        note(f"warning: {table}, row {row.number} ({row.description}) matches no filing, or files in several folders")
    if values:
        records = [
            {"filing_id": id_, "field": name, "value": str(value), "is_explicit": is_explicit}
            for (id_, name), value in values.items()
        ]
        store.connection.register("stated", pa.Table.from_pylist(records))
        store.connection.execute(_UPSERT)
        store.connection.unregister("stated")
