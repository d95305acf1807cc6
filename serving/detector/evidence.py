"""Why a sentence scored as it did: the phrase that drove the score, and each part's share of it."""

import re
from dataclasses import dataclass

import numpy as np
import xgboost

from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.core.text.lines import FUNCTION_WORDS
from cogdebias.core.text.script import han_count, is_chinese
from cogdebias.serving.detector.arrays import Array
from cogdebias.serving.detector.model import Detector, source_logits

Span = tuple[int, int]
_CLAUSE = re.compile(r"(?:[^,;:，。；：！？!?—()（）]|(?<=\d),(?=\d))+")
_TRIALS = 4  # phrases that the encoder rereads the sentence without
_PHRASE_WORDS, _PHRASE_HAN = 6, 18
_MOST_PHRASES = 200


@dataclass(frozen=True)
class Question:
    text: str
    category: int


def _phrases(text: str) -> list[Span]:
    """Short stretches that stay inside a clause."""
    is_han = is_chinese(text)
    unit = re.compile(r"[A-Za-z\d.%]+|\S" if is_han else r"\S*[^\s.]")
    size, step = (_PHRASE_HAN, 6) if is_han else (_PHRASE_WORDS, 2)
    spans = []
    for clause in _CLAUSE.finditer(text):
        units = list(unit.finditer(text, *clause.span()))
        last = 0 if len(units) <= size * 4 // 3 else len(units) - size
        for start in [*range(0, last, step), last]:
            window = units[start : start + size] if last else units
            while len(window) > 1 and window[-1][0].lower() in FUNCTION_WORDS - {"will"}:
                window = window[:-1]
            if window:
                spans.append((window[0].start(), window[-1].end()))
    return spans[:: len(spans) // _MOST_PHRASES + 1] or [(0, len(text))]


def _without(text: str, span: Span) -> str:
    return text[: span[0]] + text[span[1] :]


def _shortlist(detector: Detector, question: Question) -> list[Span]:
    """The phrases that the n-gram model would miss most, none overlapping another."""
    spans = _phrases(question.text)
    logits = detector.ngram_logits(detector.tokenize([_without(question.text, span) for span in spans]))
    chosen: list[Span] = []
    for index in np.argsort(logits[:, question.category], kind="stable"):
        if len(chosen) < _TRIALS and all(spans[index][0] >= end or spans[index][1] <= start for start, end in chosen):
            chosen.append(spans[index])
    return chosen


def _whole_words(detector: Detector, text: str, span: Span) -> Span:
    """Chinese has no spaces, so a stretch is widened to the tokenizer's words."""
    if not is_chinese(text):
        return span
    pieces = detector.encoder.tokenizer.encode(text, add_special_tokens=False).offsets
    words = [(start, end) for start, end in pieces if han_count(text[start:end]) == end - start]
    edges = [edge for start, end in words if start < span[1] and end > span[0] for edge in (start, end)]
    return min(*span, *edges), max(*span, *edges)


def driving_phrases(detector: Detector, questions: list[Question]) -> list[Span]:
    """For each question, the phrase whose removal lowers the category's logit most."""
    if not questions:
        return []
    shortlists = [_shortlist(detector, question) for question in questions]
    trials = [_without(q.text, span) for q, spans in zip(questions, shortlists, strict=True) for span in spans]
    tokens, owner = detector.windows(trials)
    both = detector.encoder.read(tokens)[1][:, : len(CATEGORIES)] + detector.ngram_logits(tokens)[:, :-1]
    logits = iter(np.maximum.reduceat(both, np.searchsorted(owner, np.arange(len(trials)))))
    return [
        _whole_words(detector, question.text, spans[np.argmin([next(logits)[question.category] for _ in spans])])
        for question, spans in zip(questions, shortlists, strict=True)
    ]


def attributions(detector: Detector, question: Question, language: str) -> dict[str, float]:
    """Log-odds by source, with the trees' split by feature group (TreeSHAP). They sum to the score's log-odds."""
    calibration, category = detector.calibration(language), question.category
    tokens, _ = detector.windows([question.text])
    features, outputs = detector.read(tokens)
    logits = source_logits(detector.trees, features, outputs, detector.ngram_logits(tokens))
    window = int(calibration.probabilities(logits)[:, category].argmax())
    row = xgboost.DMatrix(np.hstack(list(features.values()))[[window]])
    shares: Array = detector.trees.predict(row, pred_contribs=True)[0, category] * calibration.slopes[0]
    by_group = np.split(shares, np.cumsum([block.shape[1] for block in features.values()]))
    return {
        **{name: float(share.sum()) for name, share in zip(features, by_group, strict=False)},
        "encoder": float(logits[window, category, 1] * calibration.slopes[1]),
        "ngrams": float(logits[window, category, 2] * calibration.slopes[2]),
        "baseline": float(shares[-1] + calibration.intercepts[category]),
    }
