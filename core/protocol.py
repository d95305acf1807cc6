"""What the model server and its client agree on."""

from typing import Any, NamedTuple

MAX_TEXTS = 2048
MAX_BODY_BYTES = 8 * 2**20
MAX_TEXT_CHARS = 20_000
LLM_FAULT = 424  # the HTTP status when the LLM cannot be used at all
OVER_BUDGET = "the budget of calls to the LLM is spent"

Row = dict[str, Any]


class Versions(NamedTuple):
    """What an answer depends on. Stored answers are keyed by these."""

    model_version: str
    llm_version: str | None
    rewriter_version: str
