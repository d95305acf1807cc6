"""Ingest: read the user's paths, and land filings, errors and stated metadata in the raw tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from cogdebias.core.errors import InputError
from cogdebias.core.progress import note, progress
from cogdebias.core.settings import Settings
from cogdebias.ingestion.filing import Filing, content_id
from cogdebias.ingestion.integrity import integrity
from cogdebias.ingestion.metadata.facts import FIELDS
from cogdebias.ingestion.metadata.stated import read_stated
from cogdebias.ingestion.sources import Source, find_files, unpack
from cogdebias.ingestion.workers import Failure, Task, parse_all, tasks_of
from cogdebias.pipeline.cluster.parsing import parse_on_ray
from cogdebias.pipeline.overrides import apply_stated
from cogdebias.pipeline.store import Store


@dataclass
class Landed:
    new: int = 0
    known: int = 0
    failures: list[Failure] = field(default_factory=list)


class _Landing:
    def __init__(self, store: Store) -> None:
        self._store, self._connection = store, store.connection
        self._load_number = store.value("select coalesce(max(load_number), 0) + 1 from raw.filings")
        self._known = {id_ for (id_,) in self._connection.execute("select filing_id from raw.filings").fetchall()}
        self._whole = dict(
            self._connection.execute("select source_hash, filing_ids from raw.sources where is_whole").fetchall()
        )
        self._read: dict[str, tuple[str, list[str]]] = {}  # by path: the content's hash, and its filings
        self.result = Landed()

    def fail(self, failure: Failure) -> None:
        source = failure.source
        note(f"error: {source.name}{f', row {failure.row}' if failure.row else ''}: {failure.reason}")
        self._connection.execute(
            "insert into raw.errors values (?, ?, ?, ?)",
            [source.path, source.name, failure.row, failure.reason],
        )
        self.result.failures.append(failure)

    def tasks(self, source: Source, data: bytes) -> Iterator[Task]:
        """The work that a file still needs."""
        digest = content_id(data)
        ids: list[str] = list(self._whole.get(digest, []))

        def is_new(filing_id: str) -> bool:
            ids.append(filing_id)
            self.result.known += filing_id in self._known
            return filing_id not in self._known

        if ids:
            self.result.known += len(ids)
        else:
            yield from tasks_of(source, data, is_new)
        self._read[source.path] = digest, ids

    def land(self, task: Task, filings: list[tuple[int | None, Filing]]) -> None:
        fresh = [(row, filing) for row, filing in filings if filing.filing_id not in self._known]
        self.result.known += len(filings) - len(fresh)  # copies of a file that this run has just landed
        if not fresh:
            return
        self._known.update(filing.filing_id for _, filing in fresh)
        rows = [
            {
                "filing_id": filing.filing_id,
                "source_file": task.source.name,
                "source_row": row,
                "source_path": task.source.path,
                "source_hash": task.source_hash,
                "load_number": self._load_number,
                **dict.fromkeys(FIELDS) | filing.facts.values,
                "mdna_status": filing.mdna_status,
                "section": filing.section,
                "text": filing.text,
                "text_hash": content_id(filing.text.encode()),
                "text_length": len(filing.text),
                "integrity": integrity(filing.text),
            }
            for row, filing in fresh
        ]
        origins = pa.array(
            [list(filing.facts.origins.items()) for _, filing in fresh], pa.map_(pa.string(), pa.string())
        )
        self._connection.register("landed", pa.Table.from_pylist(rows).append_column("origins", origins))
        self._connection.execute("insert into raw.filings by name from landed")
        self._connection.unregister("landed")
        self.result.new += len(rows)

    def record_sources(self) -> None:
        rows = [
            {
                "source_path": path,
                "source_hash": digest,
                "is_whole": self._known.issuperset(ids),
                "filing_ids": ids,
            }
            for path, (digest, ids) in self._read.items()
            if not self._known.isdisjoint(ids)
        ]
        if rows:
            self._connection.register("read_now", pa.Table.from_pylist(rows))
            self._connection.execute(
                "begin; delete from raw.sources where source_path in (select source_path from read_now);"
                "insert into raw.sources by name from read_now; commit"
            )
            self._connection.unregister("read_now")


def _forget_old_errors(store: Store, files: list[Source]) -> None:
    """An error stands until its file is read again or is gone."""
    retried = {source.path for source in files}
    for (path,) in store.connection.execute("select distinct source_path from raw.errors").fetchall():
        on_disk = path.partition("!/")[0]
        if on_disk in retried or not Path(on_disk).exists():
            store.connection.execute("delete from raw.errors where source_path = ?", [path])


def ingest(store: Store, settings: Settings, paths: list[Path], metadata: Path | None = None) -> Landed:
    """A bad file is recorded and named, and the others go on. A bad `metadata` table stops everything first."""
    files, lists = find_files(paths, skip=[store.folder, *([metadata] if metadata else [])])
    stated = read_stated(metadata) if metadata else []
    _forget_old_errors(store, files + [Source.of(table) for table in lists])
    landing = _Landing(store)

    def tasks() -> Iterator[Task]:
        with progress("Reading files", len(files)) as advance:
            for file in files:
                for source, content in unpack(file):
                    try:
                        if isinstance(content, InputError):
                            raise content
                        yield from landing.tasks(source, content)
                    except InputError as error:
                        landing.fail(Failure(source, None, str(error)))
                advance(1)

    is_local = settings.engine == "local"
    outcomes = parse_all(tasks(), settings.parse_timeout) if is_local else parse_on_ray(tasks(), settings)
    for task, filings, failures in outcomes:
        landing.land(task, filings)
        for failure in failures:
            landing.fail(failure)
    landing.record_sources()
    for table in lists:
        try:
            apply_stated(store, table, read_stated(table), is_explicit=False)
        except InputError as error:
            landing.fail(Failure(Source.of(table), None, str(error)))
    if metadata:
        apply_stated(store, metadata, stated, is_explicit=True)
    return landing.result
