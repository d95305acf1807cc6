"""The user's own metadata table: read it, and match its rows to filings."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from cogdebias.core import forms
from cogdebias.core.errors import InputError
from cogdebias.core.firms import Firms, Key, Mention, keys_of
from cogdebias.core.tables.columns import METADATA_COLUMNS, clean_metadata, day_orders, padded
from cogdebias.core.tables.rows import Row, known_columns, read_rows

_COLUMNS = {**METADATA_COLUMNS, "source_file": ["file", "filename", "path", "文件", "文件名"]}
_OF_ONE_FILING = {"form", "genre", "period_end_date", "filed_date", "accepted_at", "is_amendment"}
_COMPANY_KEYS = ("company_id", "ticker", "company_name")


@dataclass(frozen=True)
class StatedRow:
    number: int
    file: str | None
    values: Row
    beside: str = ""  # the file's path, if it is taken to lie beside the table

    @property
    def description(self) -> str:
        return self.file or " ".join(
            str(self.values[name]) for name in (*_COMPANY_KEYS, "fiscal_year") if name in self.values
        )


@dataclass(frozen=True)
class Candidate:
    filing_id: str
    path: str
    company_id: str | None
    ticker: str | None
    company_name: str | None
    market: str | None
    fiscal_year: int | None
    genre: str | None = "annual"
    is_amendment: bool = False

    @property
    def mention(self) -> Mention:
        return Mention(self.market, self.company_id, self.ticker, self.company_name)


def read_stated(table: Path) -> list[StatedRow]:
    """A table whose rows were all taken out states nothing."""
    stated, where = [], ""
    try:
        data = table.read_bytes()
        rows = list(read_rows(table.name, data, _COLUMNS))
        if not rows and known_columns(table.name, data, _COLUMNS) & {"source_file", "cik", *_COMPANY_KEYS}:
            return []
        orders = day_orders(rows)
        for number, row in rows:
            where = f", row {number}"
            file = str(row["source_file"]).replace("\\", "/") if row.get("source_file") else None
            stated.append(
                StatedRow(
                    number,
                    file,
                    clean_metadata(row, orders),
                    (table.parent / (file or "")).resolve().as_posix(),
                )
            )
        where = ""
        if not any(row.file or row.values.keys() & set(_COMPANY_KEYS) for row in stated):
            raise InputError("it needs rows under a source_file, company_id, cik, ticker or company_name column")
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot use the metadata in {table}{where}: {cause}") from error
    return stated


def _by_file(row: StatedRow, by_name: dict[str, list[Candidate]]) -> list[Candidate]:
    assert row.file
    file = PurePosixPath(row.file.lower().replace("../", ""))
    named = by_name[file.name]
    beside = [each for each in named if each.path == row.beside]
    folder = "" if str(file.parent) == "." else f"/{str(file.parent).lstrip('/')}"
    ending = [
        each for each in named if str(PurePosixPath(each.path.lower().replace("!/", "/")).parent).endswith(folder)
    ]
    if not ending and re.match("(?:[a-z]:)?/", str(file)):  # written on another machine
        ending = named
    return beside or (ending if len({each.path for each in ending}) == 1 else [])


class _ByFirm:
    def __init__(self, candidates: list[Candidate]) -> None:
        firms = Firms(each.mention for each in candidates)
        self._ids = {mention: firms.id_of(mention) for mention in {each.mention for each in candidates}}
        self._with_key: dict[Key, list[Mention]] = defaultdict(list)
        self._of_firm: dict[str | None, list[Candidate]] = defaultdict(list)
        for mention in self._ids:
            for key in keys_of(mention):
                self._with_key[key].append(mention)
        for each in candidates:
            self._of_firm[self._ids[each.mention]].append(each)

    def filings_of(self, stated: Mention) -> list[Candidate]:
        """All filings of the firms that were seen under the row's surest known key."""
        seen = next((self._with_key[key] for key in keys_of(stated) if key in self._with_key), [])
        seen = [each for each in seen if each.market is None or stated.market in (None, each.market)]
        if len({each.market for each in seen} - {None}) > 1:  # 000001 in Shenzhen is not 00001 in Hong Kong
            spellings = set(stated) - {None}
            seen = [each for each in seen if spellings.intersection(each)]
        return [each for id_ in dict.fromkeys(map(self._ids.get, seen)) for each in self._of_firm[id_]]


def _by_company(stated: Row, by_firm: _ByFirm) -> list[Candidate]:
    found = by_firm.filings_of(Mention(*map(stated.get, Mention._fields)))
    found = [each for each in found if stated.get("fiscal_year") in (None, each.fiscal_year)]
    if stated.keys() & _OF_ONE_FILING:  # a 10-K's form or date is not that of the same year's 10-Qs or amendments
        kind = stated.get("genre", "annual"), stated.get("is_amendment", False)
        found = [each for each in found if (each.genre, each.is_amendment) == kind]
    return found


def match(rows: list[StatedRow], candidates: list[Candidate]) -> tuple[dict[tuple[str, str], Any], list[StatedRow]]:
    """The values by filing and field, and the rows that match nothing.

    A row names a file, or else a company with an optional year. The more specific row wins.
    """
    by_name, by_firm = defaultdict(list), _ByFirm(candidates)
    for candidate in candidates:
        path = PurePosixPath(candidate.path.lower().replace("\\", "/"))
        by_name[path.name].append(candidate)
        by_name[path.stem].append(candidate)
    values, unmatched = {}, []
    for row in sorted(rows, key=lambda row: (row.file is not None, "fiscal_year" in row.values)):
        stated = dict(row.values)
        if genre := forms.genre_of(stated.get("form")):
            stated = {"genre": genre, "is_amendment": bool(forms.is_amendment(stated["form"]))} | stated
        found = _by_file(row, by_name) if row.file else _by_company(stated, by_firm)
        if not found:
            unmatched.append(row)
        for each in found:
            for name, value in stated.items():
                if name in ("company_id", "ticker"):  # the same number, less its zeros, is no new id
                    own = getattr(each, name)
                    is_same = own and keys_of(Mention(**{name: own})) == keys_of(Mention(**{name: value}))
                    value = own if is_same else padded(value, stated.get("market", each.market))
                values[each.filing_id, name] = value
    return values, unmatched
