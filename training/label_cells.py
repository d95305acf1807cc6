"""A table's label cells as people type them: severities, categories, patterns and spans."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cogdebias.core.errors import InputError
from cogdebias.core.tables.categories import named_categories
from cogdebias.core.tables.rows import Row
from cogdebias.core.taxonomy import CATEGORIES, PATTERNS, PATTERNS_OF
from cogdebias.core.text.script import letters

_WORDS = {"true": 1, "yes": 1, "x": 1, "false": 0, "no": 0}
_PATTERN_NAMED = {letters(pattern): pattern for pattern in PATTERNS}
_PLACE_OF = {pattern: at for at, category in enumerate(CATEGORIES) for pattern in PATTERNS_OF[category]}


class Label(NamedTuple):
    """One category of one sentence."""

    strength: int = 0
    pattern: str | None = None
    span: str = ""


def _items(cell: str | Iterable[object] | None, separator: str) -> list[str]:
    items = re.split(separator, cell) if isinstance(cell, str) else map(str, cell or [])
    return [item.strip() for item in items if letters(item)]


def _patterns(row: Row) -> list[str]:
    names = [name for name in _items(row.get("patterns"), "[,;|/+，；、]") if letters(name) != "none"]
    if unknown := [name for name in names if letters(name) not in _PATTERN_NAMED]:
        raise InputError(f"'{unknown[0]}' is no pattern: choose from {', '.join(PATTERNS)}")
    return [_PATTERN_NAMED[letters(name)] for name in names]


def _strengths(row: Row, patterns: list[str]) -> list[int]:
    if not any(name in row for name in CATEGORIES):
        by_pattern = [CATEGORIES[_PLACE_OF[pattern]] for pattern in patterns]
        named = named_categories(row["labels"] or []) if "labels" in row else by_pattern
        return [int(name in named) for name in CATEGORIES]
    strengths = []
    for name in CATEGORIES:
        cell = str(row.get(name) or 0).lower()
        if cell not in _WORDS and not re.fullmatch(r"[0-5](?:[.,]0+)?", cell):
            raise InputError(f"{name} is '{cell}', and should be a severity from 1 to 5, or 0")
        strengths.append(_WORDS[cell] if cell in _WORDS else int(cell[0]))
    return strengths


def letter_places(text: str) -> list[int]:
    """For each character of `letters(text)`, the place in `text` that it came from."""
    return [place for place, char in enumerate(text) for _ in letters(char)]


def _as_in(text: str, span: str) -> str:
    """The sentence's own words, where the span was typed in another case or with other quotes."""
    if span in text:
        return span
    folded, wanted = ("".join(map(letters, each)) for each in (text, span))
    if (start := folded.find(wanted)) < 0:
        raise InputError(f"the span '{span[:60]}' is not in the sentence: copy it from there")
    places = letter_places(text)
    return text[places[start] : places[start + len(wanted) - 1] + 1]


def labels_in(row: Row) -> list[Label]:
    """One for each category. Spans follow the order of the patterns, or else of the labelled categories."""
    patterns, spans = _patterns(row), _items(row.get("spans"), r"\|\|")
    labels = [Label(strength) for strength in _strengths(row, patterns)]
    for pattern in sorted(patterns, key=PATTERNS.index, reverse=True):  # the first that is listed counts
        if not labels[place := _PLACE_OF[pattern]].strength:
            raise InputError(f"the pattern is {pattern}, but the row has no label for {CATEGORIES[place]}")
        labels[place] = labels[place]._replace(pattern=pattern)
    places = [_PLACE_OF[each] for each in patterns] or [at for at, label in enumerate(labels) if label.strength]
    if spans and len(spans) != len(places):
        raise InputError(f"it has {len(spans)} spans for {len(places)} labels: give one for each, parted by ||")
    for at, (place, span) in enumerate(zip(places, spans, strict=False)):
        if not patterns or patterns[at] == labels[place].pattern:
            labels[place] = labels[place]._replace(span=_as_in(str(row["text"]), span))
    return labels


def is_yes(cell: object, name: str) -> bool:
    word = str(cell).lower()
    if word not in (*_WORDS, "0", "1"):
        raise InputError(f"{name} is '{cell}', and should be true or false")
    return word == "1" or bool(_WORDS.get(word))
