"""CNINFO (巨潮资讯): Shanghai, Shenzhen and Beijing."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from functools import cached_property
from typing import Any

from cogdebias.core.errors import InputError
from cogdebias.ingestion.exchanges.exchange import Exchange, Report
from cogdebias.ingestion.exchanges.web import BROWSER, Web

PAUSE = 1.0
_SITE = "https://www.cninfo.com.cn"
_PAGE_SIZE, _LAST_PAGE = 30, 100  # later pages repeat earlier ones without an error
_TITLE = re.compile(r"((?:19|20)\d\d)年?(?:年度|度)?(?:报告|年报)")
_NOT_THE_REPORT = re.compile("摘要|英文|(?i:english)|已取消|更新前|更正前|关于|公告|意见|说明|H股|正文")
_CORRECTED = re.compile("更新|更正|调整后|修订")
_BEIJING = timezone(timedelta(hours=8))


class Cninfo(Exchange):
    def __init__(self, base_url: str | None, pause: float = PAUSE) -> None:
        self.web = Web(
            {"User-Agent": BROWSER, "X-Requested-With": "XMLHttpRequest", "Referer": f"{_SITE}/"},
            pause,
            base_url,
        )

    @cached_property
    def _org_ids(self) -> dict[str, str]:
        """They cannot be derived from the code, and a wrong one finds nothing without an error."""
        return self.web.fetch(
            f"{_SITE}/new/data/szse_stock.json",
            lambda body: {each["code"]: each["orgId"] for each in json.loads(body)["stockList"]},
        )

    def _announcements(self, code: str, years: list[int]) -> Iterator[dict[str, Any]]:
        query = {
            "pageSize": _PAGE_SIZE,
            "column": "szse",
            "tabName": "fulltext",
            "stock": f"{code},{self._org_ids[code]}",
            "category": "category_ndbg_szsh",
            "seDate": f"{min(years) + 1}-01-01~{max(years) + 2}-12-31",
            "isHLtitle": "false",
        }

        def read(body: bytes) -> tuple[list[dict[str, Any]], int]:
            reply = json.loads(body)
            return reply["announcements"] or [], reply["totalRecordNum"]

        for page in range(1, _LAST_PAGE + 1):
            announcements, total = self.web.fetch(
                f"{_SITE}/new/hisAnnouncement/query", read, data=query | {"pageNum": page}
            )
            yield from announcements
            if not announcements or page * _PAGE_SIZE >= total:  # `totalpages` leaves out a last, partial page
                return

    def reports(self, company: str, years: list[int]) -> list[Report]:
        code = re.sub(r"(?i)\.?(?:sh|ss|sz|bj)\.?", "", company).zfill(6)
        if code not in self._org_ids:
            raise InputError("CNINFO lists no such stock code")
        reports = {}
        for each in self._announcements(code, years):
            title = re.sub(r"</?em>|\s", "", each["announcementTitle"])
            named = _TITLE.search(title)
            if named and (year := int(named[1])) in years and not _NOT_THE_REPORT.search(title):
                facts = {
                    "company_id": code,
                    "ticker": code,
                    "market": "CN",
                    "form": "annual",
                    "fiscal_year": year,
                    "filed_date": datetime.fromtimestamp(each["announcementTime"] / 1000, _BEIJING).date(),
                    "is_amendment": _CORRECTED.search(title) is not None,
                }
                stem = f"{code}_{year}_{each['announcementId']}"
                reports[stem] = Report(stem, year, f"http://static.cninfo.com.cn/{each['adjunctUrl']}", facts)
        return list(reports.values())
