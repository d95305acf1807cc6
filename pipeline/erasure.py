"""After a removal, rid the working file of the text. DuckDB leaves deleted rows in it, so it is written anew."""

import os

import duckdb

from cogdebias.pipeline import WORK_FILE
from cogdebias.pipeline.published import literal
from cogdebias.pipeline.store import Store

_BY_SENTENCE = ("int_ml_scores", "int_llm_answers", "int_rewrites")  # each quotes phrases of its sentences


def ask_for_erasure(store: Store) -> None:
    """It follows the next build, which makes the other tables again."""
    store.connection.execute("insert into raw.erasures values (now())")


def is_erasure_due(store: Store) -> bool:
    return bool(store.value("select count(*) from raw.erasures"))


def erase(store: Store) -> None:
    """The new file takes the old one's place in one step. A run that is killed before that leaves it to the next."""
    store.announce("Erasing the removed text")
    work, draft = store.folder.resolve() / WORK_FILE, store.folder / f".{WORK_FILE}.draft"
    for table in _BY_SENTENCE:
        store.connection.execute(
            f"delete from intermediate.{table} "
            "where text_hash not in (select text_hash from intermediate.int_sentences where text_hash is not null)"
        )
    for leftover in store.folder.glob(f"{draft.name}*"):
        leftover.unlink()
    store.connection.execute(
        f'attach {literal(draft)} as draft; copy from database "{work.stem}" to draft; '
        "delete from draft.raw.erasures; checkpoint draft; detach draft; checkpoint"
    )
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    store.connection.close()
    draft.replace(work)
    store.connection = duckdb.connect(work)
