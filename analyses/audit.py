"""Audit one draft: its flags, their places and their rewrites. Nothing is stored."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePath

from cogdebias.core.errors import InputError
from cogdebias.core.protocol import Row
from cogdebias.core.settings import Settings
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.core.text.encoding import decode
from cogdebias.core.text.script import letters
from cogdebias.core.text.sentences import split_sentences
from cogdebias.ingestion import prose
from cogdebias.ingestion.filing import read_filing
from cogdebias.ingestion.formats import read_document
from cogdebias.ingestion.texts import is_table, read_row, text_rows
from cogdebias.udfs.client import shared_client
from cogdebias.udfs.scores import fused_scores, mitigations

_WITH_LINES = (".txt", ".text", ".md", ".markdown")
_SHOWN = (
    "rationale",
    "suggestions",
    "revised_text",
    "strategy",
    "generator",
    "keeps_facts",
    "is_still_flagged",
    "error",
)


@dataclass
class Audit:
    name: str
    section: str
    sentences: list[Row]  # each with its place, and its `flags` or its `error`

    @property
    def flags(self) -> list[Row]:
        return [flag for sentence in self.sentences for flag in sentence["flags"]]

    @property
    def failures(self) -> list[Row]:
        return [{key: each[key] for key in ("position", "text", "error")} for each in self.sentences if each["error"]]


def _narrative(name: str, data: bytes) -> tuple[str, str]:
    """A report's MD&A, or all the prose of anything else."""
    if is_table(name):
        return "document", "\n\n".join(read_row(row).text for row in text_rows(name, data))
    document = read_document(name, data)
    filing = read_filing("", document)
    return (filing.section, filing.text) if filing.text else ("document", prose.clean_all(document.whole().text))


def _lines(source: str, sentences: list[str]) -> list[int | None]:
    """The line on which each sentence starts, found by its letters, since wrapping and markup are gone from it."""
    lines = [letters(line) for line in source.split("\n")]
    ends, whole, start = list(accumulate(map(len, lines))), "".join(lines), 0
    found: list[int | None] = []
    for key in map(letters, sentences):
        at = whole.find(key, start)
        found.append(None if at < 0 else bisect_right(ends, at) + 1)
        start = start if at < 0 else at + len(key)
    return found


def audit(name: str, data: bytes, settings: Settings) -> Audit:
    section, text = _narrative(name, data)
    if not (cut := list(split_sentences(text))):
        raise InputError("no sentences were found in it")
    client, texts = shared_client(settings), [each[0] for each in cut]
    lines = _lines(decode(data) if PurePath(name).suffix.lower() in _WITH_LINES else "", texts)
    sentences = []
    for index, score in enumerate(fused_scores(texts, client, settings, evidence=True)):
        paragraph = text.count("\n\n", 0, cut[index][1]) + 1
        place = {"position": index + 1, "paragraph": paragraph, "line": lines[index], "text": texts[index]}
        flags = [
            place
            | {"category": category, "probability": score[category]}
            | {"severity": score["severities"][at], "evidence": score["evidence"][at]}
            for at, category in enumerate(CATEGORIES)
            if category in score.get("labels", [])
        ]
        sentences.append(place | {"flags": flags, "error": score.get("error")})
    result = Audit(name, section, sentences)
    written = mitigations(
        [each["text"] for each in result.flags], [each["category"] for each in result.flags], client, settings
    )
    for flag, rewrite in zip(result.flags, written, strict=True):
        flag.update({key: rewrite[key] for key in _SHOWN}, evidence=flag["evidence"] or rewrite["phrase"])
    return result
