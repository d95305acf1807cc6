"""Merge requests that wait at the same time into one call of the model, which fills a GPU's batches."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from cogdebias.core.protocol import MAX_TEXTS, ScoreRow


class Merger:
    """Whichever request gets the model also does the work of those behind it."""

    def __init__(self, compute: Callable[[list[str]], list[ScoreRow]], turn: threading.Lock) -> None:
        self._compute, self._turn = compute, turn
        self._waiting: deque[tuple[list[str], Future[list[ScoreRow]]]] = deque()

    def _serve_next(self) -> None:
        merged = [self._waiting.popleft()]
        while self._waiting and sum(len(texts) for texts, _ in [*merged, self._waiting[0]]) <= MAX_TEXTS:
            merged.append(self._waiting.popleft())
        try:
            rows = iter(self._compute([text for texts, _ in merged for text in texts]))
            for texts, answer in merged:
                answer.set_result([next(rows) for _ in texts])
        except Exception as error:
            for _, answer in merged:
                answer.set_exception(error)

    def __call__(self, texts: list[str]) -> list[ScoreRow]:
        answer: Future[list[ScoreRow]] = Future()
        self._waiting.append((texts, answer))
        with self._turn:
            while not answer.done():
                self._serve_next()
        return answer.result()
