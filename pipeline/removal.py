"""Take filings out of a warehouse: those that the user names, and those that are gone from a folder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cogdebias.core.errors import CogDeBiasError
from cogdebias.ingestion.sources import Source
from cogdebias.pipeline.erasure import ask_for_erasure
from cogdebias.pipeline.holdings import StoredSource, drop_unheld, stored_sources
from cogdebias.pipeline.loads import end_loads, unfinished_paths
from cogdebias.pipeline.places import Places, enclosing, is_gone
from cogdebias.pipeline.store import Store

_LISTED = "in (select unnest(?::varchar[]))"


@dataclass
class Removed:
    filings: int
    facts: int
    also_in: list[str]  # other files that hold some of the filings, which therefore stay


def _within(sources: list[StoredSource], places: Places) -> list[StoredSource]:
    return [each for each in sources if each.path in places or each.given_path in places]


def _delete(store: Store, table: str, column: str, is_chosen: Callable[[str], bool]) -> int:
    values = store.column(f"select distinct {column} from raw.{table} where {column} is not null")
    return int(store.value(f"delete from raw.{table} where {column} {_LISTED}", list(filter(is_chosen, values))))


def _refuse_unknown(store: Store, targets: list[str], sources: list[StoredSource]) -> None:
    known = [path for each in sources for path in (each.path, each.given_path)]
    known += [*store.column("select source_path from raw.errors"), *unfinished_paths(store)]
    found = {place for path in known for place in enclosing(path)}
    tables = set(store.column("select distinct table_path from raw.overrides"))
    for target in targets:
        if not Places([Path(target)]).roots & found and Source.of(Path(target)).path not in tables:
            raise CogDeBiasError(
                f"nothing was removed, because no filing came from {target} or has that id: the table filings "
                "lists each source_file and filing_id"
            )


def remove(store: Store, targets: list[str]) -> Removed:
    """All of the targets or, if one matches nothing, none. A file need not exist any more."""
    if not all(target.strip() for target in targets):
        raise CogDeBiasError("nothing was removed, because a target is empty")
    ids = set(store.column(f"select filing_id from raw.filings where filing_id {_LISTED}", targets))
    sources = stored_sources(store)
    # The name that the tables show serves too, though it was written in another working folder.
    shown = {each.name: each.path for each in sources if not Path(each.name).exists()}
    paths = [shown.get(target, target) for target in targets if target not in ids]
    _refuse_unknown(store, paths, sources)
    places = Places(map(Path, paths))
    files = [each.path for each in _within(sources, places)]
    with store.transaction():
        held = store.column(f"select filing_id from raw.holdings where source_path {_LISTED} and is_current", files)
        store.connection.execute(
            "update raw.sources set is_whole = false "
            f"where source_path in (select source_path from raw.holdings where filing_id {_LISTED})",
            [list(ids)],
        )
        store.connection.execute(
            f"delete from raw.holdings where source_path {_LISTED} or filing_id {_LISTED}", [files, list(ids)]
        )
        # An earlier version of another file is no reason to keep the text.
        store.connection.execute(f"delete from raw.holdings where filing_id {_LISTED} and not is_current", [held])
        also_in = store.column(
            f"select distinct source_file from raw.holdings join raw.sources using (source_path) "
            f"where filing_id {_LISTED} order by 1",
            held,
        )
        tables = {Source.of(Path(path)).path for path in paths}
        facts = _delete(store, "overrides", "table_path", tables.__contains__)
        _delete(store, "errors", "source_path", places.__contains__)
        end_loads(store, places)
        ask_for_erasure(store)
        return Removed(drop_unheld(store), facts, also_in)


def prune(store: Store, paths: list[Path], gone: list[str]) -> int:
    """Within `paths`, take out the files that are gone and the earlier versions of the others. Counts the filings.

    A path that is itself missing may be mistyped or unmounted, so nothing within it is touched.
    """
    places = Places(path for path in paths if path.exists())
    files = [each.path for each in _within(stored_sources(store), places)]
    store.connection.execute(
        f"delete from raw.holdings where source_path {_LISTED} and (not is_current or source_path {_LISTED})",
        [files, gone],
    )
    _delete(store, "overrides", "table_path", lambda table: table in places and is_gone(table))
    if count := drop_unheld(store):
        ask_for_erasure(store)
    return count
