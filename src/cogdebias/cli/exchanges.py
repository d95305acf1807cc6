"""`cogdebias fetch`."""

import re
import shlex
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cogdebias.core.errors import CogDeBiasError


class Service(StrEnum):
    EDGAR = "edgar"
    CNINFO = "cninfo"
    HKEX = "hkex"


class Language(StrEnum):
    EN = "en"
    ZH = "zh"


def parse_years(spelt: str) -> list[int]:
    years: set[int] = set()
    for part in re.split(r"[,，;\s]+", re.sub(r"\s*(?:[-–~:]|\.\.)\s*", "-", spelt.strip())):
        span = re.fullmatch(r"((?:19|20)\d\d)(?:-((?:19|20)\d\d))?", part)
        if not span or (span[2] and span[2] < span[1]):
            raise CogDeBiasError(f"cannot read '{spelt}' as years: write 2023, or 2019-2023, or 2019,2023")
        years.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(years)


def fetch(
    service: Annotated[Service, typer.Argument(case_sensitive=False, help="Where to fetch from.")],
    companies: Annotated[
        list[str],
        typer.Argument(metavar="COMPANY...", help="Tickers or CIKs for EDGAR; stock codes for the others."),
    ],
    years: Annotated[str, typer.Option(help="Fiscal years: 2023, 2019-2023 or 2019,2023.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to fill.")] = Path("filings"),
    identity: Annotated[
        str | None,
        typer.Option(envvar="COGDEBIAS_EDGAR_IDENTITY", help="Your name and e-mail address, which the SEC requires."),
    ] = None,
    language: Annotated[
        Language, typer.Option(case_sensitive=False, help="The edition to take from HKEXnews.")
    ] = Language.EN,
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A mirror, which takes the place of all the service's hosts."),
    ] = None,
) -> None:
    """Download annual reports, with their metadata, into a folder. Run it again to resume."""
    from cogdebias.ingestion.exchanges import cninfo, edgar, exchange, folder, hkex

    clients: dict[Service, Callable[[], exchange.Exchange]] = {
        Service.EDGAR: lambda: edgar.Edgar(identity, base_url),
        Service.CNINFO: lambda: cninfo.Cninfo(base_url),
        Service.HKEX: lambda: hkex.Hkex(language, base_url),
    }
    named = list(dict.fromkeys(re.findall(r"[^\s,，;]+", " ".join(companies))))
    result = folder.fetch_into(clients[service](), named, parse_years(years), out)
    print(f"Fetched {result.new:,} reports; {result.kept:,} were already here; {result.failed:,} failed")
    if result.new or result.kept:
        print(f"Try next:\n  cogdebias run {shlex.quote(str(out))}")
    raise typer.Exit(bool(result.failed))
