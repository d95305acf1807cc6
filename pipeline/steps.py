"""The incremental models, which a build fills in batches, and how much each has left to do."""

from dataclasses import dataclass

from cogdebias.core.protocol import Versions
from cogdebias.pipeline.store import Store


@dataclass(frozen=True)
class Step:
    label: str
    model: str
    batch_size: int  # about half a minute's work: a killed statement loses all that it did
    wanted: str  # a query for the keys that the model should hold
    keys: str
    version: str | None = None  # the column, and the field of `Versions`, that its rows are stored under

    def left(self, store: Store, versions: Versions) -> tuple[str, list[str | None]]:
        """A query for the keys that are still missing, and its parameters."""
        table = f"intermediate.{self.model}"
        if not store.has_table(table):
            return self.wanted, []
        current = f"where {self.version} = ?" if self.version else ""
        query = f"from ({self.wanted}) anti join (from {table} {current}) using ({self.keys})"
        return query, [getattr(versions, self.version)] if self.version else []

    def count_left(self, store: Store, versions: Versions) -> int:
        query, parameters = self.left(store, versions)
        return int(store.value(f"select count(distinct ({self.keys})) from ({query})", *parameters))


CUT = Step(
    "Cutting filings into sentences", "int_sentences", 300, "from raw.filings where text_length > 0", "filing_id"
)
SCORE = Step(
    "Scoring distinct sentences",
    "int_ml_scores",
    20_480,
    "from intermediate.int_sentences where text is not null",
    "text_hash",
    "model_version",
)
ASK = Step(
    "Asking the LLM",
    "int_llm_answers",
    4096,
    "from intermediate.int_llm_questions where is_asked",
    "text_hash, category",
    "llm_version",
)
REWRITE = Step(
    "Writing suggestions",
    "int_rewrites",
    1024,
    "from intermediate.int_flags",
    "text_hash, category",
    "rewriter_version",
)
COMPARE = Step(
    "Comparing reports with the ones before",
    "int_compared_reports",
    300,
    "from intermediate.int_report_pairs",
    "filing_id, previous_filing_id",
)
