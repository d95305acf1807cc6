"""Full EDGAR submissions: an SGML header, then the report and its exhibits."""

import re

from cogdebias.core.errors import InputError
from cogdebias.ingestion.document import Document
from cogdebias.ingestion.formats import html, plain

_PART = re.compile(r"<DOCUMENT>\s*<TYPE>[ \t]*([^\s<]+).*?<TEXT>(.*?)(?:</TEXT>|\Z)", re.S | re.I)
_HEADER_LINE = re.compile(r"^[ \t]*(?:<([A-Z-]+)>|([A-Z][A-Z -]+):)[ \t]*(\S.*?)\s*$", re.M)
_ANNUAL_REPORT_EXHIBIT = re.compile(r"EX-(?:13|15|99)\b", re.I)


def _read_part(body: str) -> Document:
    return html.read(body) if re.search(r"(?i)<(?:html|body|div|font|p)[\s>]", body[:5000]) else plain.read(body)


def read(source: str) -> Document:
    parts = list(_PART.finditer(source))
    if not parts:
        raise InputError("the submission has a header but no document: the download may be incomplete")
    document = _read_part(parts[0][2])
    for tag, label, value in _HEADER_LINE.findall(source[: parts[0].start()]):
        document.tags.setdefault((tag or label).lower(), value)
    document.tags.setdefault("conformed submission type", parts[0][1])
    exhibits = sorted((part for part in parts[1:] if _ANNUAL_REPORT_EXHIBIT.match(part[1])), key=lambda p: p[1][:5])
    document.exhibits = [_read_part(part[2]).text for part in exhibits if "<PDF>" not in part[2][:100]]
    return document
