"""Load a user's stress events."""

from pathlib import Path

from cogdebias.core.errors import CogDeBiasError, InputError
from cogdebias.core.tables.columns import clean_metadata
from cogdebias.core.tables.dates import is_day_first, parse_moment
from cogdebias.core.tables.rows import Row, read_rows
from cogdebias.core.taxonomy import SECTORS
from cogdebias.pipeline.store import Store

_COLUMNS = {
    "event_id": ["id"],
    "event_date": ["date", "日期"],
    "market": ["市场"],
    "sector": ["gics_sector", "industry", "行业"],
    "event_name": ["event", "name", "description", "事件"],
    "source": [],
}


def _event(row: Row, day_first: bool, sectors: set[str]) -> list[object]:
    facts = clean_metadata({name: row.get(name) for name in ("market", "sector")}, {})
    if not row.get("event_date") or "market" not in facts:
        raise InputError("an event needs an `event_date` and a `market`")
    try:
        day = parse_moment(row["event_date"], day_first).date()
    except (ValueError, OverflowError):
        raise InputError(f"event_date is '{row['event_date']}', and should be a date, such as 2024-03-31") from None
    sector = None if facts.get("sector", "all").lower() == "all" else facts["sector"]
    if sector and sector not in sectors:
        raise InputError(f"the sector '{sector}' would match no filing: choose from {', '.join(sorted(sectors))}")
    name, source = (str(row[key]) if row.get(key) else None for key in ("event_name", "source"))
    return [
        str(row.get("event_id") or f"{day} {facts['market']} {sector or 'all'}"),
        day,
        facts["market"],
        sector,
        name,
        source,
    ]


def load_events(store: Store, path: Path, is_replacement: bool) -> int:
    """An event replaces any with its id. A bad row stops the whole file, since a missing event changes results."""
    stated = "select sector from raw.filings union select value from raw.overrides where field = 'sector'"
    sectors = {*SECTORS, *(sector for (sector,) in store.connection.execute(stated).fetchall() if sector)}
    events, where = [], ""
    try:
        rows = list(read_rows(path.name, path.read_bytes(), _COLUMNS))
        day_first = is_day_first("event_date", ((number, row.get("event_date")) for number, row in rows))
        for number, row in rows:
            where = f", row {number}"
            events.append([*_event(row, day_first, sectors), is_replacement])
        if not events:
            raise InputError("it has no rows under the columns event_date, market and sector")
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CogDeBiasError(f"cannot use the events in {path}{where}: {cause}") from error
    store.connection.begin()
    was_replaced = store.value("select coalesce(bool_or(is_replacement), false) from raw.events")
    store.connection.execute(
        "delete from raw.events where ? or event_id in ?", [is_replacement, [each[0] for each in events]]
    )
    store.connection.executemany("insert into raw.events values (?, ?, ?, ?, ?, ?, ?)", events)
    store.connection.execute("update raw.events set is_replacement = true where ?", [was_replaced])
    store.connection.commit()
    return len(events)
