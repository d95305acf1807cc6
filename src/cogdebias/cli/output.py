"""Query results as a table, CSV or JSON. A filing's text stays text in each."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

from cogdebias.core.text.spreadsheet import as_text

Rows = Iterator[Sequence[Any]]
_TABLE_ROWS = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _plain(value: Any) -> Any:
    """The nearest thing that JSON can hold."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def _cell(value: Any) -> str:
    return (
        json.dumps(_plain(value), ensure_ascii=False) if isinstance(value, dict | list | tuple | bool) else str(value)
    )


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def say(*lines: str) -> None:
    print(*map(printable, lines), sep="\n")


def write_json(names: list[str], rows: Rows) -> None:
    keys = [name if name not in names[:index] else f"{name}_{index + 1}" for index, name in enumerate(names)]
    print("[", end="")
    for index, row in enumerate(rows):
        print(
            ",\n" if index else "",
            json.dumps(dict(zip(keys, _plain(row), strict=True)), ensure_ascii=False),
            sep="",
            end="",
        )
    print("]")


def write_csv(names: list[str], rows: Rows) -> None:
    def guarded(value: Any) -> str:
        return "" if value is None else as_text(value) if isinstance(value, str) else _cell(value)

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(guarded, names))
    writer.writerows(map(guarded, row) for row in rows)


def write_table(names: list[str], rows: Rows, width: int | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = list(islice(rows, _TABLE_ROWS))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(names):
        is_number = any(isinstance(row[index], int | float | Decimal) for row in shown)
        table.add_column(Text(printable(name)), justify="right" if is_number else "left", overflow="fold")
    for row in shown:
        table.add_row(*(Text("NULL" if value is None else printable(_cell(value))) for value in row))
    Console(width=None if sys.stdout.isatty() else width or 100_000).print(table)
    if next(rows, None) is not None:
        print(
            f"Only the first {_TABLE_ROWS:,} rows are shown: --format csv or json gives them all.",
            file=sys.stderr,
        )
