"""`cogdebias sql`."""

from collections.abc import Callable
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from cogdebias.cli import output
from cogdebias.cli.options import DEFAULT_WAREHOUSE, Warehouse
from cogdebias.core.errors import CogDeBiasError
from cogdebias.pipeline import PUBLISHED_FILE
from cogdebias.udfs import FUNCTION_NAMES


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


WRITERS: dict[Format, Callable[[list[str], output.Rows], None]] = {
    Format.TABLE: output.write_table,
    Format.CSV: output.write_csv,
    Format.JSON: output.write_json,
}


def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL. The published tables are read-only.")],
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
    ] = Format.TABLE,
    warehouse: Warehouse = DEFAULT_WAREHOUSE,
) -> None:
    """Run a query, with the bias functions. It needs no warehouse."""
    import duckdb

    from cogdebias import register
    from cogdebias.pipeline.published import open_published

    with open_published(warehouse) as connection:
        if any(name in query.lower() for name in FUNCTION_NAMES):  # they take longer to import than most queries to run
            register(connection)
        connection.execute("set enable_progress_bar = false")
        try:
            result = connection.execute(query)
            if result is None or result.description is None:
                raise CogDeBiasError("the query is empty")
            first = result.fetchmany(10_000)  # so that most faults show before anything is printed
            rows = chain(first, chain.from_iterable(iter(lambda: result.fetchmany(10_000), [])))
            WRITERS[form]([column[0] for column in result.description], rows)
        except duckdb.Error as error:
            message = (
                str(error).partition("\n\nAt:")[0].rpartition("Error: ")[2]
                if "Python exception" in str(error)
                else str(error)
            )
            if isinstance(error, duckdb.CatalogException) and not (warehouse / PUBLISHED_FILE).exists():
                message += (
                    f"\nNothing is published in {warehouse}: use `cogdebias run` first, or name another --warehouse"
                )
            raise CogDeBiasError(message) from error
