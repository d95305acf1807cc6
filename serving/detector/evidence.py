"""From the tokens that the encoder marked to the words of the sentence that show a bias."""

import re

import numpy as np
from rapidfuzz.distance import Levenshtein

from cogdebias.core.text.script import canonical, is_chinese
from cogdebias.serving.detector.arrays import Array

Span = tuple[int, int]
_CLAUSE = re.compile(r"(?=\S)(?:[^,;:，。；：！？!?—()（）]|(?<=\d)[,:](?=\d))*[^\s,;:，。；：！？!?—()（）.]")
_WORD = re.compile(r"[$€£]?\w+(?:[-'’.,&/]\w+)*%?")


def _best_run(marks: Array) -> tuple[int, int]:
    """The first and last token of the stretch whose marks add up to most."""
    sums = np.concatenate([[0], np.cumsum(marks)])
    last = int((sums[1:] - np.minimum.accumulate(sums[:-1])).argmax())
    return int(sums[: last + 1].argmin()), last


def _as_written(text: str, read: str, span: Span) -> Span:
    """Tokens are placed in the canonical form, whose spaces and characters may differ."""
    edits = Levenshtein.opcodes(read, text.lower() if len(text.lower()) == len(text) else text)
    places = [
        min(edit.dest_start + step, edit.dest_end) for edit in edits for step in range(edit.src_end - edit.src_start)
    ]
    return places[span[0]], places[span[1] - 1] + 1


def _widened(text: str, span: Span, unit: re.Pattern[str]) -> Span | None:
    touched = [each for each in unit.finditer(text) if each.start() < span[1] and each.end() > span[0]]
    return (touched[0].start(), touched[-1].end()) if touched else None


def marked_span(text: str, offsets: list[Span], marks: Array) -> Span:
    """Whole words, or whole clauses where words have no spaces or the encoder marked no stretch."""
    read = canonical(text)
    tokens = [at for at in range(len(marks)) if _WORD.search(read, *offsets[at])]
    if not tokens:
        return 0, len(text)
    first, last = (tokens[at] for at in _best_run(marks[tokens]))
    span = _as_written(text, read, (offsets[first][0], offsets[last][1]))
    words = _widened(text, span, _WORD)
    if words and not is_chinese(text) and first < last:
        return words
    return _widened(text, span, _CLAUSE) or (0, len(text))
