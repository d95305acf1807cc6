"""Where the financial statements begin, in an English report."""

import re

from cogdebias.core.text.lines import is_table_row
from cogdebias.ingestion.sections.pages import Pages

_REPORT = re.compile(
    r"(?i)(?:reports? of (?:the |.{3,40} LLP,? )?independent (?:registered |certified )?(?:public )?(?:account"
    r"|audit)\w+(?: firm)?"
    r"|independent (?:auditor|accountant)\W?s?\W? report(?: to the .{0,70})?"
    r"|index to (?:the )?(?:consolidated )?financial statements.{0,40}"
    r"|(?:consolidated )?financial statements and supplement\w+ data"
    r"|(?:.{3,40}(?:inc\.|corp\w*\.?|company|subsidiaries) )?notes to (?:the )?(?:condensed )?"
    r"(?:consolidated )?financial statements)\W*"
)
_STATEMENT = re.compile(
    r"(?i)(?:condensed )?(?:consolidated |group )?(?:balance sheets?|income statements?|profit and loss account"
    r"|statements? of (?:consolidated )?(?:income|earnings|operations|cash flows?|financial (?:position|condition)"
    r"|comprehensive \w+|profit or loss))(?:\s*[-–—(].{0,90}|\s{3,}.*)?"
)


def _is_statement(pages: Pages, index: int) -> bool:
    """A statement is all table. A sub-heading of the same name leads into discussion."""
    ahead = pages.following(index, 30)
    rows = sum(is_table_row(pages.lines[at]) for at in ahead)
    return bool(ahead) and rows >= min(6, len(ahead) // 2 + 1) and pages.prose_size(index + 1, ahead[-1] + 1) < 300


def statements_start(pages: Pages, start: int, end: int, *, tables_count: bool) -> int:
    """The first line of the auditor's report or the notes or, if `tables_count`, of a statement; else `end`."""
    for index in range(start, end):
        line = pages.bare(index)
        if not 12 < len(line) < 160:
            continue
        is_start = (
            _REPORT.fullmatch(line) and not line.endswith((".", ",", "”", '"'))
            if _REPORT.match(line)
            else (tables_count and _STATEMENT.fullmatch(line) and _is_statement(pages, index))
        )
        if is_start and pages.stands_alone(index):
            return index
    return end
