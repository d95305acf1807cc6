"""Fetch into a folder that `cogdebias run` takes as it is. A file that is there is never fetched again."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cogdebias.core.errors import InputError
from cogdebias.core.progress import note
from cogdebias.core.text.encoding import decode
from cogdebias.ingestion.exchanges.exchange import Exchange, Report
from cogdebias.ingestion.sources import FOLDER_METADATA


@dataclass
class Fetched:
    new: int = 0
    kept: int = 0
    failed: int = 0


def _write(path: Path, content: bytes) -> None:
    """All or nothing. Ingestion passes over the draft, whose name starts with a dot."""
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def _record(folder: Path, name: str, facts: dict[str, Any]) -> None:
    """Add a row to the folder's metadata. Rows and columns that the user has added or changed stay."""
    path = folder / FOLDER_METADATA
    rows = list(csv.DictReader(io.StringIO(decode(path.read_bytes())))) if path.exists() else []
    if rows and "source_file" not in rows[0]:
        raise InputError(
            f"{path} is not the comma-separated table that `fetch` writes: move it, or fetch into another folder"
        )
    if all(row["source_file"] != name for row in rows):
        rows.append(
            {"source_file": name}
            | {key: re.sub(r"^[=+@-]+", "", str(value)) for key, value in facts.items() if value is not None}
        )
        table = io.StringIO()
        writer = csv.DictWriter(table, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)
        _write(path, table.getvalue().encode("utf-8-sig"))


def _save(exchange: Exchange, report: Report, folder: Path) -> bool:
    stem = re.sub(r"[^\w-]", "_", report.stem)
    path = next(folder.glob(f"{stem}.*"), None)
    if is_new := path is None:
        suffix, content = exchange.download(report)
        _write(path := folder / (stem + suffix), content)
        note(f"Fetched {path}")
    assert path
    _record(folder, path.name, report.facts)
    return is_new


def fetch_into(exchange: Exchange, companies: list[str], years: list[int], folder: Path) -> Fetched:
    folder.mkdir(parents=True, exist_ok=True)
    result = Fetched()

    def fail(what: str, error: object) -> None:
        note(f"error: {what}: {error}")
        result.failed += 1

    for company in companies:
        try:
            reports = exchange.reports(company, years)
        except (InputError, KeyError, TypeError, ValueError) as error:
            fail(
                company,
                error if isinstance(error, InputError) else f"the service's reply is not as expected ({error!r})",
            )
            continue
        if missing := sorted(set(years) - {report.year for report in reports}):
            note(f"warning: {company}: no annual report is listed for {', '.join(map(str, missing))}")
        for report in reports:
            try:
                is_new = _save(exchange, report, folder)
                result.new, result.kept = result.new + is_new, result.kept + (not is_new)
            except InputError as error:
                fail(f"{company} {report.year}", error)
    return result
