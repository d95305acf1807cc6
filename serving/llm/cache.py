"""The LLM's answers, kept in SQLite as each arrives, so that none is paid for twice."""

import hashlib
import json
import sqlite3
import threading
from typing import Any

import platformdirs

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.settings import Settings

IN_MEMORY = ":memory:"
_FORMAT = 1


class Cache:
    def __init__(self, settings: Settings) -> None:
        path = settings.llm_cache or platformdirs.user_cache_path("cogdebias") / "llm.sqlite"
        self._turn = threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            if self._database.execute("pragma user_version").fetchone()[0] > _FORMAT:
                raise CogDeBiasError(f"the LLM cache {path} has a newer format than this release reads: upgrade")
            self._database.executescript(
                f"pragma journal_mode = wal; pragma synchronous = normal; pragma user_version = {_FORMAT};"
                "create table if not exists answers (key text primary key, answer text) without rowid;"
                "create table if not exists first_routes (name text primary key, route text) without rowid"
            )
        except (OSError, sqlite3.Error) as error:
            raise CogDeBiasError(f"cannot use {path} as the LLM cache ({error}): set COGDEBIAS_LLM_CACHE") from error

    @staticmethod
    def key(*parts: object) -> str:
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]

    def name_for(self, name: str, route: str) -> str:
        """A model at a host goes by `name` on the first route that is used, and by a longer one on any other."""
        with self._turn:
            self._database.execute("insert or ignore into first_routes values (?, ?)", [name, route])
            [(first,)] = self._database.execute("select route from first_routes where name = ?", [name])
        return name if route == first else name + route

    def get(self, key: str) -> Any:
        with self._turn:
            found = self._database.execute("select answer from answers where key = ?", [key]).fetchone()
        return json.loads(found[0]) if found else None

    def put(self, key: str, answer: Any) -> None:
        with self._turn:
            self._database.execute("replace into answers values (?, ?)", [key, json.dumps(answer)])
