"""Choose each flag's rewrite: draft, run the detector again, and try once more while it is still flagged."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cogdebias.core.errors import BudgetError, LlmError
from cogdebias.core.protocol import OVER_BUDGET, RewriteRow, ScoreRow
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.serving.llm.chat import Meter
from cogdebias.serving.mitigation import by_rule
from cogdebias.serving.mitigation.by_llm import LlmWriter
from cogdebias.serving.mitigation.facts import fact_faults
from cogdebias.serving.mitigation.flag import Draft, Flag

# Not the user's threshold: a stored rewrite must not depend on it.
FLAGGED_FROM = 0.5
_LLM_TRIES = 3


@dataclass
class _Search:
    flag: Flag
    best: Draft | None = None
    probabilities: list[float] | None = None
    error: str | None = None

    @property
    def is_open(self) -> bool:
        return self.probabilities is None or max(self.probabilities) >= FLAGGED_FROM

    def offer(self, draft: Draft, probabilities: list[float]) -> None:
        def remaining(each: list[float]) -> tuple[bool, float]:
            return each[CATEGORIES.index(self.flag.category)] >= FLAGGED_FROM, max(each)

        if self.probabilities is None or remaining(probabilities) < remaining(self.probabilities):
            self.best, self.probabilities = draft, probabilities

    def row(self) -> RewriteRow:
        flag, draft = self.flag, self.best or by_rule.advice(self.flag)
        return {
            "suggestions": draft.suggestions,
            "revised_text": draft.revised_text,
            "generator": draft.generator,
            "rationale": flag.rationale + ("" if self.best else by_rule.no_edit_notice(flag)),
            "phrase": flag.phrase,
            "strategies": [each.id for each in flag.strategies],
            "keeps_facts": not fact_faults(flag.text, draft.revised_text) if draft.revised_text else None,
            "revised_probability": self.probabilities[CATEGORIES.index(flag.category)] if self.probabilities else None,
            "error": self.error,
        }


@dataclass
class Rewriter:
    score: Callable[[list[str]], list[ScoreRow]]
    writer: LlmWriter | None
    pool: ThreadPoolExecutor

    def _check(self, offers: list[tuple[_Search, Draft | None]]) -> None:
        drafted = [(search, draft) for search, draft in offers if draft]
        scores = self.score([draft.revised_text or "" for _, draft in drafted])
        for (search, draft), score in zip(drafted, scores, strict=True):
            if "error" not in score:
                search.offer(draft, score["probabilities"])

    def _ask(self, search: _Search, attempt: int, meter: Meter) -> tuple[_Search, Draft | None]:
        try:
            return search, self.writer.draft(search.flag, attempt, meter) if self.writer else None
        except (BudgetError, LlmError) as error:
            search.error = OVER_BUDGET if isinstance(error, BudgetError) else str(error)
            return search, None

    def rewrite(self, flags: list[Flag], meter: Meter) -> list[RewriteRow]:
        searches = [_Search(flag) for flag in flags]
        for attempt in range(_LLM_TRIES if self.writer else 0):
            waiting = [search for search in searches if search.is_open and not search.error]
            asked = [self.pool.submit(self._ask, search, attempt, meter) for search in waiting]
            self._check([each.result() for each in asked])
        queues = [(search, by_rule.drafts(search.flag)) for search in searches if search.best is None]
        while queues := [(search, drafts) for search, drafts in queues if drafts and search.is_open]:
            self._check([(search, drafts.pop(0)) for search, drafts in queues])
        return [search.row() for search in searches]
