"""Labelled sentences as the networks learn from them: tokens, with each token's part in a span."""

from dataclasses import dataclass, replace

import numpy as np

from cogdebias.core.text.script import canonical
from cogdebias.serving.detector.arrays import Array, Tokens
from cogdebias.serving.detector.encoder import Encoder
from cogdebias.training.dataset import Examples

_CLAUSE_ENDS = tuple(",;:。")
_SURELY_PLAIN = 0.1  # a teacher's probability below which no token shows the bias


@dataclass(frozen=True)
class Lesson:
    tokens: Tokens
    targets: Array
    severities: Array
    patterns: Array
    marks: Array  # tokens × categories: 1 inside the span, 0 outside, NaN where the span is unknown


def _marks(text: str, targets: Array, spans: Array, count: int, encoder: Encoder) -> Array:
    marks = np.zeros((count, len(targets)), np.float16)
    for category in np.flatnonzero(targets >= _SURELY_PLAIN):
        span = canonical(spans[category])
        if span and (start := text.find(span)) >= 0:
            marks[:, category] = [left < start + len(span) and right > start for left, right in encoder.offsets(text)]
        else:
            marks[:, category] = np.nan
    return marks


def lessons_of(examples: Examples, encoder: Encoder) -> list[Lesson]:
    texts = [canonical(text) for text in examples.text]
    columns = (texts, encoder.tokenize(texts), examples.targets, examples.severities, examples.patterns, examples.spans)
    return [
        Lesson(tokens, targets, severities, patterns, _marks(text, targets, spans, len(tokens), encoder))
        for text, tokens, targets, severities, patterns, spans in zip(*columns, strict=True)
    ]


def cropped(lesson: Lesson, most_suspect: int, length: int, encoder: Encoder) -> Lesson:
    """The whole clauses around the spans, or around a plain sentence's most suspect token, that fit in `length`."""
    if len(lesson.tokens) <= length or np.isnan(lesson.marks).any():
        return lesson
    pieces = map(encoder.tokenizer.id_to_token, lesson.tokens[:-1])
    edges = [0, *(at + 1 for at, piece in enumerate(pieces) if piece.endswith(_CLAUSE_ENDS)), len(lesson.tokens)]
    needed = np.flatnonzero(lesson.marks.any(axis=1)).tolist() or [most_suspect]
    fitting = [(start, end) for start in edges for end in edges if start <= needed[0] and needed[-1] < end]
    # Of those that fit, the one with most to read on its shorter side, and otherwise the shortest.
    start, end = max(
        fitting,
        key=lambda edge: (
            -max(edge[1] - edge[0], length),
            min(needed[0] - edge[0], edge[1] - needed[-1]) + (edge[1] - edge[0]) / 2,
        ),
    )
    return replace(lesson, tokens=lesson.tokens[start:end], marks=lesson.marks[start:end])
