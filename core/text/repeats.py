"""Which sentences of a report are copies, or near copies, of the previous report's."""

import re

from cogdebias.core.text.script import HAN, canonical

_UNIT = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+|(\d[\d,.]*)")
_LEAST_SIMILARITY = 80
_ROWS_AT_ONCE = 1000


def repeats(sentences: list[str], earlier: list[str]) -> list[bool]:
    """A near copy shares 80% of its words, or Han characters, in order. Any figure stands for any other."""
    from rapidfuzz import fuzz, process

    vocabulary: dict[str, int] = {}

    def coded(sentence: str) -> tuple[int, ...]:
        units = ("0" if unit[1] else unit[0] for unit in _UNIT.finditer(canonical(sentence)))
        return tuple(vocabulary.setdefault(unit, len(vocabulary)) for unit in units)

    exact, known = set(earlier), [coded(sentence) for sentence in set(earlier)]
    changed = list(set(sentences) - exact)
    for start in range(0, len(changed), _ROWS_AT_ONCE):
        part = changed[start : start + _ROWS_AT_ONCE]
        similar = process.cdist(list(map(coded, part)), known, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
        exact.update(sentence for sentence, row in zip(part, similar, strict=True) if row.any())
    return [sentence in exact for sentence in sentences]
