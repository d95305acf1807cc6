"""Build: cut, score, ask, rewrite, count, test and publish."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version

from cogdebias.core.errors import CogDeBiasError, ServerError
from cogdebias.core.fusion import fusion_rules
from cogdebias.core.progress import note, progress
from cogdebias.core.protocol import Versions
from cogdebias.core.settings import Settings
from cogdebias.pipeline import steps
from cogdebias.pipeline.dbt import PROJECT, Dbt
from cogdebias.pipeline.published import publish, published_key
from cogdebias.pipeline.quality import check_new_filings
from cogdebias.pipeline.reviews import copy_reviews
from cogdebias.pipeline.store import Store
from cogdebias.udfs.client import shared_client

_LANDED = {
    "filings": "filing_id",
    "sources": "source_path, filing_ids",
    "overrides": "filing_id, field, value",
    "quality": "filing_id, failure",
    "errors": "source_file, source_row, reason",
    **dict.fromkeys(["events", "review_strata", "review_draws", "review_verdicts"], "*columns(*)"),
}
_SENTENCES_PER_BATCH_WITH_LLM = 2048
_SENTENCES_PER_ROUND = 2**20


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def build_key(store: Store, settings: Settings, versions: Versions) -> str:
    """Changes whenever a build would give other tables. What follows the hyphen stands for λ and the thresholds."""
    copy_reviews(store)
    landed = [store.value(f"select sum(hash({columns})) from raw.{table}") for table, columns in _LANDED.items()]
    patterns = ("*_project.yml", "models/**/*.*", "macros/*", "seeds/*")
    project = [path.read_bytes() for pattern in patterns for path in sorted(PROJECT.glob(pattern))]
    options = settings.llm_cascade, settings.stress_window_days, settings.watchlist_flags
    inputs = _digest(landed, versions, options, version("cogdebias"), project)
    return f"{inputs}-{_digest(fusion_rules(settings, versions))}"


@dataclass
class Built:
    scored: int = 0
    failed_calls: int = 0


@dataclass
class Estimate:
    questions: int
    asked: int
    calls: int
    tokens: int


class _Build:
    def __init__(self, store: Store, settings: Settings, versions: Versions) -> None:
        note("Preparing the dbt project")
        self._store, self._settings, self._versions, self.dbt = store, settings, versions, Dbt(store.folder)
        for step in (steps.ASK, steps.REWRITE):  # last time's failed calls are tried again
            if store.has_table(table := f"intermediate.{step.model}"):
                store.connection.execute(f"delete from {table} where error is not null")

    def fill(self, step: steps.Step, **variables: bool) -> int:
        total = step.count_left(self._store, self._versions)
        with progress(step.label, total) as advance:
            for done in range(0, total, step.batch_size):
                self.dbt.invoke("run", "--select", step.model, batch_size=step.batch_size, **variables)
                advance(min(step.batch_size, total - done))
        return total

    def _score_on_ray(self) -> int:
        from cogdebias.pipeline.cluster.scoring import score_on_ray

        connection, shard = self._store.connection, self._store.folder / "dbt" / "shard.parquet"
        total, (left, version) = (
            steps.SCORE.count_left(self._store, self._versions),
            steps.SCORE.left(self._store, self._versions),
        )
        unscored = f"select distinct text_hash, text from ({left}) order by strlen(text) limit {_SENTENCES_PER_ROUND}"
        rounds = (connection.execute(unscored, version).to_arrow_table() for _ in range(0, total, _SENTENCES_PER_ROUND))
        with progress(steps.SCORE.label, total) as advance:
            for count in score_on_ray(rounds, self._settings, self._versions.model_version, shard) if total else []:
                connection.execute("insert into intermediate.int_ml_scores by name from read_parquet(?)", [str(shard)])
                advance(count)
        return total

    def score(self, with_llm: bool) -> int:
        self.dbt.prepare("+int_ml_scores", "+int_compared_reports", "+int_fusion_rules")
        self.fill(steps.CUT)
        if self._settings.engine == "ray":
            return self._score_on_ray()
        step = replace(steps.SCORE, batch_size=_SENTENCES_PER_BATCH_WITH_LLM) if with_llm else steps.SCORE
        return self.fill(step, with_llm=with_llm)

    def failed_calls(self) -> int:
        tables = (f"intermediate.{step.model}" for step in (steps.ASK, steps.REWRITE))
        return sum(self._store.value(f"select count(error) from {table}") for table in tables)


@contextmanager
def _with_plain_errors(settings: Settings) -> Iterator[None]:
    try:
        yield
    except CogDeBiasError as error:
        if cause := shared_client(settings).last_error:
            raise ServerError(f"{cause}. Nothing is lost: `cogdebias build` carries on from here") from error
        raise


def build(store: Store, settings: Settings) -> Built:
    """Bring the published copy up to date."""
    with _with_plain_errors(settings):
        versions = shared_client(settings).versions()
        if settings.engine == "local" and steps.CUT.count_left(store, versions):
            shared_client(settings).warm_up()
        check_new_filings(store)
        key, last_key = build_key(store, settings, versions), published_key(store.folder) or "-"
        if key == last_key:
            return Built()
        job = _Build(store, settings, versions)
        scored = job.score(with_llm=bool(versions.llm_version))
        if versions.llm_version:
            job.dbt.prepare("+int_llm_answers")
            job.fill(steps.ASK)
        job.dbt.prepare("+int_rewrites")
        # Trying another λ or threshold calls no model, so its new flags get their rewrites from the next build.
        (inputs, fusion), (last_inputs, last_fusion, *_) = key.split("-"), last_key.split("-")
        if inputs != last_inputs or fusion == last_fusion:
            job.fill(steps.REWRITE)
        job.fill(steps.COMPARE)
        note("Counting and publishing")
        job.dbt.prepare("resource_type:seed", "resource_type:model", "tag:gate")
    built = Built(scored, job.failed_calls())
    is_whole = not built.failed_calls and not steps.REWRITE.count_left(store, versions)
    publish(store.connection, store.folder, key if is_whole else f"{key}-partial", versions.model_version)
    return built


def estimate(store: Store, settings: Settings) -> Estimate:
    """What a build would ask the LLM. The local model has to run to know that, and its scores are kept."""
    client = shared_client(settings)
    with _with_plain_errors(settings):
        if not (versions := client.versions()).llm_version:
            raise CogDeBiasError("--dry-run counts the calls to an LLM, and none is set: set COGDEBIAS_LLM_URL")
        job = _Build(store, settings, versions)
        job.score(with_llm=False)
        job.dbt.prepare("+int_llm_answers")
        counted = "select count(distinct (text_hash, category)) from intermediate.int_llm_questions"
        result = Estimate(store.value(counted), store.value(f"{counted} where is_asked"), 0, 0)
        query, parameters = steps.ASK.left(store, versions)
        pending = store.connection.execute(
            f"select distinct text, category from ({query}) join intermediate.int_sentences using (text_hash)",
            parameters,
        )
        while pairs := pending.fetchmany(steps.ASK.batch_size):
            for row in client.estimate([text for text, _ in pairs], [category for _, category in pairs]):
                result.calls += row["calls"]
                result.tokens += row["tokens"]
    return result
