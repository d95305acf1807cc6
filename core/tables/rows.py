"""Read CSV, TSV, Excel, JSON Lines and Parquet into rows under our own column names."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import PurePath
from typing import Any

from cogdebias.core.errors import InputError
from cogdebias.core.limits import MAX_EXPANDED_BYTES, refuse_expansion
from cogdebias.core.text.encoding import decode
from cogdebias.core.text.script import letters

Row = dict[str, Any]
Numbered = Iterator[tuple[int, Row]]
# Our name for a column, then the other names that it may have. Case, spaces and punctuation do not matter.
Columns = Mapping[str, Sequence[str]]
_HEADER = 0  # the number under which a reader gives the known columns, ahead of the rows
_HEADER_WITHIN = 30
_EXCEL_CELL_CHARS = 32_767
_BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "-", "--", "\\n"})
_MEANT = frozenset({("ticker", "na"), ("verdict", "none")})


def _positions(header: Sequence[Any], columns: Columns) -> dict[str, int]:
    """Where each known column stands. Our own name for it wins over another."""
    keys = [letters(str(cell)[:60]) for cell in header]
    found = {}
    for name, others in columns.items():
        if key := next((key for key in map(letters, (name, *others)) if key in keys), None):
            if keys.count(key) > 1:
                raise InputError(f"two columns are named '{header[keys.index(key)]}': rename one")
            found[name] = keys.index(key)
    return found


def _cell(name: str, value: Any) -> Any:
    if isinstance(value, bytes):
        value = decode(value)
    if isinstance(value, str):
        value = value.strip()
        is_blank = not value or (len(value) < 5 and value.lower() in _BLANKS and (name, value.lower()) not in _MEANT)
        return None if is_blank else value
    return None if value != value else value  # NaN


def _under_header(grid: Iterable[Sequence[Any]], columns: Columns) -> Numbered:
    """Rows below the line that names the most known columns. Titles above it, and empty rows, are passed over."""
    lines = enumerate(grid, 1)
    opening = list(islice(lines, _HEADER_WITHIN))
    number, header = max(opening, key=lambda line: len(_positions(line[1], columns)), default=(0, ()))
    positions = _positions(header, columns)
    if not positions:
        return
    yield _HEADER, dict.fromkeys(positions)
    for source in (opening[number:], lines):
        for at, cells in source:
            if any(_cell("", cell) is not None for cell in cells[len(header) :]):
                raise InputError(
                    f"row {at} has more cells than the header: put quotes around text that holds the separator"
                )
            row = {name: _cell(name, cells[index]) if index < len(cells) else None for name, index in positions.items()}
            if any(value is not None for value in row.values()) and list(cells) != list(header):
                yield at, row


def _delimited(data: bytes, columns: Columns) -> Numbered:
    text = decode(data)
    opening = [line[:2000] for line in text[:200_000].splitlines()[:_HEADER_WITHIN]]

    def known(separator: str) -> int:
        return max((len(_positions(line.split(separator), columns)) for line in opening), default=0)

    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    separator = max(",\t;|", key=known)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from _under_header(reader, columns)
    except csv.Error as error:
        raise InputError(
            f"the table breaks off at line {reader.line_num} ({error}): a quote may be unclosed or undoubled"
        ) from error


def _excel(data: bytes, columns: Columns) -> Numbered:
    import fastexcel

    refuse_expansion(data, "the Excel file")
    try:
        book = fastexcel.read_excel(data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        ]
    except fastexcel.FastExcelError as error:
        raise InputError("the Excel file is corrupt or protected by a password") from error
    for sheet in sheets:
        for number, row in _under_header(sheet.iter_rows(), columns):
            if len(row.get("text") or "") >= _EXCEL_CELL_CHARS - 2:
                raise InputError(
                    f"row {number}: Excel cuts a cell at {_EXCEL_CELL_CHARS:,} characters, and this text was cut: "
                    "save the table as CSV or Parquet from its source"
                )
            yield number, row


def _records(records: Iterable[tuple[int, Any]], columns: Columns) -> Numbered:
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f"row {number} is not a JSON object")
        values = list(record.values())
        if row := {name: _cell(name, values[index]) for name, index in _positions(list(record), columns).items()}:
            yield number, row


def _json(data: bytes, columns: Columns) -> Numbered:
    text, number = decode(data).strip(), 1
    try:
        if text.startswith("["):
            yield from _records(enumerate(json.loads(text), 1), columns)
            return
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            if line.strip():
                yield from _records([(number, json.loads(line))], columns)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"line {number} is not valid JSON: give one object a line, or one array of objects") from error


def _parquet(data: bytes, columns: Columns) -> Numbered:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        if sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)) > MAX_EXPANDED_BYTES:
            raise InputError(f"the table expands to more than {MAX_EXPANDED_BYTES // 2**20:,} MB: split it")
        names = file.schema_arrow.names
        positions = _positions(names, columns)
        yield _HEADER, dict.fromkeys(positions)
        batches = file.iter_batches(256, columns=[names[index] for index in positions.values()])
        yield from _records(enumerate((record for batch in batches for record in batch.to_pylist()), 1), columns)
    except (pa.ArrowException, OSError) as error:
        raise InputError("the Parquet file is corrupt or incomplete") from error


READERS: dict[str, Callable[[bytes, Columns], Numbered]] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), _delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _excel),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json),
    **dict.fromkeys((".parquet", ".pq"), _parquet),
}


def _read(name: str, data: bytes, columns: Columns) -> Numbered:
    suffix = PurePath(name).suffix.lower()
    if not data.strip():
        raise InputError("the file is empty")
    if suffix not in READERS and suffix != ".txt":
        raise InputError(f"unsupported table type '{suffix}': save it as CSV, TSV, Excel, JSON Lines or Parquet")
    return READERS.get(suffix, _delimited)(data, columns)


def read_rows(name: str, data: bytes, columns: Columns) -> Numbered:
    """Each row with its number as an editor or spreadsheet shows it. Columns that we do not know are left out."""
    return ((number, row) for number, row in _read(name, data, columns) if number != _HEADER)


def known_columns(name: str, data: bytes, columns: Columns) -> set[str]:
    """Those of `columns` that the table has, even if it has no rows."""
    return next((set(row) for _, row in _read(name, data, columns)), set())
