"""The metadata columns that a table may have, and the cleaning of their values."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC
from typing import Any

from cogdebias.core import forms
from cogdebias.core.errors import InputError
from cogdebias.core.tables.dates import is_day_first, parse_moment
from cogdebias.core.tables.rows import Columns, Row
from cogdebias.core.taxonomy import GENRES, SECTORS
from cogdebias.core.text.script import letters, tidy

METADATA_COLUMNS: Columns = {
    "company_id": ["firm_id"],
    "cik": [],
    "company_name": ["company", "firm", "name", "公司名称", "公司"],
    "ticker": ["symbol", "stock_code", "code", "股票代码", "证券代码"],
    "market": ["市场"],
    "form": ["form_type", "报告类型"],
    "genre": [],
    "language": ["lang"],
    "fiscal_year": ["year", "fy", "fyear", "年度", "年份", "会计年度"],
    "period_end_date": ["period_end", "period_of_report", "report_date", "报告期"],
    "filed_date": ["filing_date", "date_filed", "filed", "披露日期", "公告日期"],
    "accepted_at": ["acceptance_datetime"],
    "sector": ["gics_sector"],
    "sic_code": ["sic"],
    "csrc_code": ["csrc"],
    "size_band": [],
    "market_value_usd": ["market_value", "market_cap", "public_float"],
    "is_amendment": [],
}
_DATES = ("period_end_date", "filed_date", "accepted_at")
_SECTORS = {letters(sector): sector for sector in SECTORS} | {
    "technology": "Information Technology", "it": "Information Technology", "financial": "Financials",
    "financialservices": "Financials", "basicmaterials": "Materials", "consumercyclical": "Consumer Discretionary",
    "consumerdefensive": "Consumer Staples", "telecommunicationservices": "Communication Services",
    "通信服务": "Communication Services", "可选消费": "Consumer Discretionary", "日常消费": "Consumer Staples",
    "能源": "Energy", "金融": "Financials", "医疗保健": "Health Care", "工业": "Industrials",
    "信息技术": "Information Technology", "材料": "Materials", "房地产": "Real Estate", "公用事业": "Utilities",
}  # fmt: skip
_MARKETS = {
    "USA": "US",
    "CHINA": "CN",
    "SH": "CN",
    "SS": "CN",
    "SZ": "CN",
    "BJ": "CN",
    "A股": "CN",
    "HONGKONG": "HK",
    "GB": "UK",
}
_LANGUAGES = {"english": "en", "eng": "en", "chinese": "zh", "cn": "zh", "中文": "zh", "英文": "en"}
_CODE_DIGITS = {"CN": 6, "HK": 5}
_LISTED_CODE = re.compile(r"(?:(SH|SZ|BJ|HK)\.?)?(\d{1,6})(?:\.(SH|SS|SZ|BJ|HK))?")


def _text(cell: Any) -> str:
    """Undo what spreadsheets do to codes: `="000001"`, `'000001` and `1.0`."""
    text = tidy(str(cell))
    return re.sub(r"""^="(.*)"$|^'(\d+)$|^(\d+)[.,]0+$""", lambda match: match[match.lastindex or 0], text)


def _year(cell: Any) -> int:
    year = re.fullmatch(r"(?i)(?:FY ?|fiscal )?(\d)[,. ]?(\d{3})(?:年度?)?", unicodedata.normalize("NFKC", _text(cell)))
    if not year:
        raise ValueError(cell)
    return int(year[1] + year[2])


def _amount(cell: Any) -> float:
    text = re.sub(r"(?i)[$\s'’]|USD", "", unicodedata.normalize("NFKC", str(cell)))
    if re.fullmatch(r"\d{1,3}(\.\d{3}){2,}(,\d+)?|\d+,\d{1,2}", text):
        text = text.replace(".", "").replace(",", ".")
    return float(text.replace(",", ""))


def _one_of(*choices: str) -> Callable[[Any], str]:
    return lambda cell: choices[choices.index(_text(cell).lower())]


_CLEANERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "fiscal_year": (_year, "a year, such as 2024"),
    "genre": (_one_of(*GENRES), f"one of {', '.join(GENRES)}"),
    "size_band": (_one_of("large", "mid", "small"), "large, mid or small"),
    "sic_code": (lambda cell: int(_text(cell)[:9]), "a SIC code, such as 2834"),
    "csrc_code": (
        lambda cell: re.findall(r"^[A-S]\d\d", _text(cell).upper())[0],
        "a CSRC class, such as C27",
    ),
    "market_value_usd": (_amount, "an amount in US dollars"),
    "is_amendment": (
        lambda cell: _one_of("true", "yes", "1", "false", "no", "0")(cell) in ("true", "yes", "1"),
        "true or false",
    ),
    "sector": (lambda cell: _SECTORS.get(letters(str(cell)), _text(cell)), ""),
    "market": (lambda cell: _MARKETS.get(key := letters(_text(cell)).upper(), key), ""),
    "language": (
        lambda cell: _LANGUAGES.get(_text(cell).lower(), re.split("[-_]", _text(cell).lower())[0]),
        "",
    ),
    "ticker": (lambda cell: _text(cell).upper(), ""),
    "form": (lambda cell: forms.spelt_as_edgar(_text(cell)), ""),
}


def padded(code: str, market: str | None) -> str:
    """Give a stock code back the leading zeros that a spreadsheet took."""
    return code.zfill(_CODE_DIGITS.get(market or "", 0)) if code.isdigit() else code


def _settle_codes(values: Row) -> None:
    if cik := values.pop("cik", None):
        values.setdefault("company_id", cik.zfill(10))
        values.setdefault("market", "US")
    if (listed := _LISTED_CODE.fullmatch(values.get("ticker", ""))) and (exchange := listed[1] or listed[3]):
        values["ticker"] = listed[2]
        values.setdefault("market", _MARKETS.get(exchange, exchange))
    for name in ("company_id", "ticker"):
        if name in values:
            values[name] = padded(values[name], values.get("market"))


def day_orders(rows: list[tuple[int, Row]]) -> dict[str, bool]:
    return {name: is_day_first(name, ((number, row.get(name)) for number, row in rows)) for name in _DATES}


def clean_metadata(row: Row, orders: dict[str, bool]) -> Row:
    """A row's stated facts, typed. An empty cell states nothing."""
    values: Row = {}
    for name in METADATA_COLUMNS:
        if (cell := row.get(name)) is None:
            continue
        clean, wanted = _CLEANERS.get(name, (_text, "a date, such as 2024-03-31"))
        try:
            values[name] = parse_moment(cell, orders[name]) if name in _DATES else clean(cell)
        except (ValueError, IndexError, OverflowError):
            raise InputError(f"{name} is '{cell}', and should be {wanted}") from None
        if name == "accepted_at" and values[name].tzinfo:
            values[name] = values[name].astimezone(UTC).replace(tzinfo=None)
        elif name.endswith("_date"):
            values[name] = values[name].date()
    _settle_codes(values)
    return values
