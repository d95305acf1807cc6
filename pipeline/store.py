"""The working file, open for its one writer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from cogdebias.core.errors import CogDeBiasError
from cogdebias.pipeline import PUBLISHED_FILE, WORK_FILE
from cogdebias.pipeline.migrations import migrate


class BusyError(CogDeBiasError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"another command is already writing to the warehouse in {folder}: wait for it to finish, or use "
            "another --warehouse"
        )


@dataclass
class Store:
    folder: Path
    connection: duckdb.DuckDBPyConnection

    def value(self, query: str, *parameters: Any) -> Any:
        return self.connection.execute(query, parameters).fetchall()[0][0]

    def has_table(self, name: str) -> bool:
        return bool(self.value("select count(*) from duckdb_tables() where schema_name || '.' || table_name = ?", name))


@contextmanager
def open_store(folder: Path, memory_limit: str = "1GB") -> Iterator[Store]:
    """The system drops the lock when its process ends, so a killed run leaves none behind."""
    if (folder / PUBLISHED_FILE).exists() and not (folder / WORK_FILE).exists():
        raise CogDeBiasError(
            f"{folder} holds a {PUBLISHED_FILE} without its {WORK_FILE}, and a build would replace it: restore "
            "that file, or use another --warehouse"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", timeout=2).acquire()  # long enough to outlast a `status`
    except Timeout:
        raise BusyError(folder) from None
    except OSError as error:
        raise CogDeBiasError(f"cannot use {folder} as a warehouse: {error.strerror}") from error
    with lock:
        try:
            connection = duckdb.connect(folder.resolve() / WORK_FILE)
        except duckdb.Error as error:
            if "lock" in str(error).lower():  # a plain `dbt build`, or a SQL client, has it open
                raise BusyError(folder) from error
            raise CogDeBiasError(f"cannot open {folder / WORK_FILE}: {error}") from error
        with connection:
            connection.execute("set memory_limit = ?", [memory_limit])
            migrate(connection)
            yield Store(folder, connection)
