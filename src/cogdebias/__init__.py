"""Find wording consistent with cognitive bias in what management writes."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cogdebias.core.errors import CogDeBiasError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["CogDeBiasError", "connect", "register"]


def register(connection: DuckDBPyConnection) -> DuckDBPyConnection:
    """Add the SQL functions to a DuckDB connection. The model server starts when one of them first needs it."""
    from cogdebias.udfs.functions import register_functions

    register_functions(connection)
    return connection


def connect(warehouse: str | PathLike[str] = "warehouse") -> DuckDBPyConnection:
    """A connection with the SQL functions and, read-only, whatever the warehouse has published so far."""
    from cogdebias.pipeline.published import open_published

    return register(open_published(Path(warehouse)))
