"""The ML branch's answers, a row for each text. A text that cannot be scored gets an `error` and no numbers."""

import threading
from collections import defaultdict
from collections.abc import Iterator

from cogdebias.core.protocol import MAX_TEXT_CHARS, Row
from cogdebias.core.settings import Settings
from cogdebias.core.taxonomy import CATEGORIES, LANGUAGES
from cogdebias.core.text.language import detect_language
from cogdebias.serving.detector import evidence
from cogdebias.serving.detector.model import Detector
from cogdebias.serving.manifest import SHIPPED_MODEL
from cogdebias.serving.merging import Merger

# Evidence costs several passes of the encoder, so it is stored only for scores near enough to a flag.
_EVIDENCE_FROM = 0.35


def sort_by_language(texts: list[str], rows: list[Row]) -> Iterator[tuple[str, list[int]]]:
    """The indexes of the texts in each language that can be read. The others' rows get their error."""
    indexes = defaultdict(list)
    for index, text in enumerate(texts):
        if len(text) > MAX_TEXT_CHARS:
            rows[index]["error"] = (
                f"the text is longer than {MAX_TEXT_CHARS:,} characters: cut it with split_sentences first"
            )
        elif (language := detect_language(text)) in LANGUAGES:
            indexes[language].append(index)
        elif language == "und":
            rows[index]["error"] = "the text has no words"
        else:
            rows[index]["error"] = f"unsupported language '{language}': only English and Chinese are scored"
    yield from indexes.items()


class Scorer:
    def __init__(self, settings: Settings) -> None:
        self._detector = Detector.load(settings.model or SHIPPED_MODEL, settings.base_model)
        self._first_stage = settings.first_stage
        self._turn = threading.Lock()  # the encoder uses every core, so requests take turns
        self._merged = Merger(self._score, self._turn)
        self.device = self._detector.encoder.device.type

    def passes(self, texts: list[str], language: str) -> list[bool]:
        with self._turn:
            return list(self._detector.passes(texts, language) | (not self._first_stage))

    def phrases(self, texts: list[str], categories: list[str]) -> list[str]:
        questions = list(map(evidence.Question, texts, map(CATEGORIES.index, categories)))
        with self._turn:
            spans = evidence.driving_phrases(self._detector, questions)
        return [text[start:end] for text, (start, end) in zip(texts, spans, strict=True)]

    def _score(self, texts: list[str]) -> list[Row]:
        rows: list[Row] = [{} for _ in texts]
        for language, indexes in sort_by_language(texts, rows):
            scores = self._detector.score([texts[index] for index in indexes], language, self._first_stage)
            parts = scores.probabilities.round(6).tolist(), scores.severities.tolist(), scores.is_read
            for index, probabilities, severities, is_read in zip(indexes, *parts, strict=True):
                stage = "encoder" if is_read else "first_stage"
                rows[index] = {"probabilities": probabilities, "severities": severities, "stage": stage}
        return rows

    def score(self, texts: list[str], with_evidence: bool = False) -> list[Row]:
        rows = self._merged(texts)
        if with_evidence:
            with self._turn:
                self._add_evidence(texts, rows)
        return rows

    def _add_evidence(self, texts: list[str], rows: list[Row]) -> None:
        wanted = [
            (row, evidence.Question(text, category))
            for text, row in zip(texts, rows, strict=True)
            for category, probability in enumerate(row.get("probabilities", []))
            if probability >= _EVIDENCE_FROM
        ]
        spans = evidence.driving_phrases(self._detector, [question for _, question in wanted])
        for (row, question), (start, end) in zip(wanted, spans, strict=True):
            row.setdefault("evidence", [None] * len(CATEGORIES))[question.category] = question.text[start:end]

    def explain(self, texts: list[str], categories: list[str]) -> list[Row]:
        rows: list[Row] = [{} for _ in texts]
        with self._turn:
            for language, indexes in sort_by_language(texts, rows):
                questions = [evidence.Question(texts[index], CATEGORIES.index(categories[index])) for index in indexes]
                scores = self._detector.score([question.text for question in questions], language, self._first_stage)
                spans = evidence.driving_phrases(self._detector, questions)
                for index, question, probabilities, (start, end) in zip(
                    indexes, questions, scores.probabilities.round(6), spans, strict=True
                ):
                    shares = evidence.attributions(self._detector, question, language)
                    rows[index] = {
                        "probability": float(probabilities[question.category]),
                        "evidence": question.text[start:end],
                        "start_offset": start,
                        "end_offset": end,
                        "attributions": [
                            {"feature": name, "log_odds": round(share, 4)} for name, share in shares.items()
                        ],
                    }
        return rows

    def embed(self, texts: list[str]) -> list[Row]:
        rows: list[Row] = [{} for _ in texts]
        with self._turn:
            for _, indexes in sort_by_language(texts, rows):
                for index, vector in zip(
                    indexes, self._detector.embed([texts[index] for index in indexes]), strict=True
                ):
                    rows[index] = {"embedding": vector.tolist()}
        return rows
