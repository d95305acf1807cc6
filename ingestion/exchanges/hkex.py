"""HKEXnews (披露易)."""

import html
import json
import re
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from cogdebias.core.errors import InputError
from cogdebias.core.text.script import CHINESE_DIGITS
from cogdebias.ingestion.exchanges.exchange import Exchange, Report
from cogdebias.ingestion.exchanges.web import BROWSER, Web

PAUSE = 1.0
_SITE = "https://www1.hkexnews.hk"
_FIRST_ROWS, _MOST_ROWS = 100, 6400
_REPORT = re.compile(r"(?i)annual\s+report|年度?[報报]")
_NOTICE = re.compile(
    r"(?i)notif|notice|letter|request form|reply form|supplement|clarif|\bETF\b|通知|信函|回條|申請表|補充|澄清|基金"
)


def _year(title: str) -> int | None:
    """A year that spans two, as in 2020/21, goes by the one in which it ends."""
    named = re.search(r"((?:19|20)\d\d)(\s*年?\s*[/╱／–至-]\s*\d{2,4})?", title.translate(CHINESE_DIGITS))
    return int(named[1]) + bool(named[2]) if named else None


def _search_result(body: bytes) -> tuple[list[dict[str, Any]], bool]:
    reply = json.loads(body)
    return json.loads(reply["result"] or "null") or [], reply["hasNextRow"] in (
        True,
        "true",
    )  # JSON inside a JSON string


class Hkex(Exchange):
    def __init__(self, language: str, base_url: str | None, pause: float = PAUSE) -> None:
        self.web = Web({"User-Agent": BROWSER}, pause, base_url)
        self._language = language
        self._listed = cache(self._read_list)

    def _read_list(self, state: str) -> dict[str, int]:
        """Codes get reused: the latest listing has the highest id."""
        url = f"{_SITE}/ncms/script/eds/{state}stock_sehk_e.json"
        return self.web.fetch(url, lambda body: dict(sorted((each["c"], int(each["i"])) for each in json.loads(body))))

    def _search(self, stock_id: int, years: list[int]) -> list[dict[str, Any]]:
        query = {
            "sortDir": 0, "sortByOptions": "DateTime", "category": 0, "market": "SEHK", "stockId": stock_id,
            "documentType": -1, "fromDate": f"{min(years)}0101", "toDate": f"{datetime.now():%Y%m%d}", "title": "",
            "searchType": 1, "t1code": 40000, "t2Gcode": -2, "t2code": 40100,
            "lang": "ZH" if self._language == "zh" else "EN",
        }  # fmt: skip
        wanted = _FIRST_ROWS
        while True:  # there is no offset: ask again for more of the first rows
            rows, has_more = self.web.fetch(
                f"{_SITE}/search/titleSearchServlet.do", _search_result, params=query | {"rowRange": wanted}
            )
            if not has_more or wanted >= _MOST_ROWS:
                return rows
            wanted *= 4

    def reports(self, company: str, years: list[int]) -> list[Report]:
        code = company.upper().removesuffix(".HK").zfill(5)
        stock_id = self._listed("active").get(code) or self._listed("inactive").get(code)
        if stock_id is None:
            raise InputError("HKEXnews lists no such stock code")
        reports = []
        for row in self._search(stock_id, years):
            title = html.unescape(row["TITLE"])
            year, is_ours = _year(title), code in re.findall(r"\d{5}", row["STOCK_CODE"])
            if (
                year in years
                and is_ours
                and _REPORT.search(title)
                and not _NOTICE.search(title)
                and row["FILE_LINK"].lower().endswith(".pdf")
            ):
                accepted = datetime.strptime(row["DATE_TIME"], "%d/%m/%Y %H:%M").replace(
                    tzinfo=ZoneInfo("Asia/Hong_Kong")
                )
                facts = {
                    "company_id": code,
                    "ticker": code,
                    "market": "HK",
                    "form": "annual",
                    "fiscal_year": year,
                    "filed_date": accepted.date(),
                    "accepted_at": accepted.isoformat(),
                }
                reports.append(
                    Report(
                        f"{code}_{year}_{row['NEWS_ID']}_{self._language}",
                        year,
                        _SITE + row["FILE_LINK"],
                        facts,
                    )
                )
        return reports
