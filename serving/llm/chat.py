"""One OpenAI-compatible server: bounded, patient with overload, and quick to give up on a dead one."""

import hashlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import httpx
import tenacity
from pydantic import SecretStr

from cogdebias.core.errors import BudgetError, LlmError, ServerError
from cogdebias.core.settings import Settings
from cogdebias.serving.llm.cache import Cache

_TRIES = 5
_LONGEST_WAIT = 30
_FAILURES_BEFORE_REST = 12
_REST_SECONDS = 30
_THINKING = re.compile(r"(?s)^.*</think>")


class RefusedError(LlmError):
    """The server understood the request, and will not take it."""


class UnavailableError(LlmError):
    """The server is down or overloaded, and may recover."""

    def __init__(self, message: str, wait: float = 0, tries: int = _TRIES) -> None:
        super().__init__(message)
        self.wait, self.tries = wait, tries


@dataclass
class Meter:
    """Counts one request's calls against its budget. Retries of a call that got no answer are free."""

    budget: int | None = None
    calls: int = 0
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def spend(self) -> None:
        with self._turn:
            if self.budget is not None and self.calls >= self.budget:
                raise BudgetError("the budget is spent")
            self.calls += 1


def _fault(state: tenacity.RetryCallState) -> UnavailableError:
    fault = state.outcome.exception() if state.outcome else None
    assert isinstance(fault, UnavailableError)
    return fault


_BACK_OFF = tenacity.wait_exponential(0.25) + tenacity.wait_random(0, 0.25)
_retrying = tenacity.retry(
    retry=tenacity.retry_if_exception_type(UnavailableError),
    stop=lambda state: state.attempt_number >= _fault(state).tries,
    wait=lambda state: min(max(_fault(state).wait, _BACK_OFF(state)), _LONGEST_WAIT),
    reraise=True,
)


class Chat:
    def __init__(self, url: str, model: str | None, key: SecretStr | None, settings: Settings, setting: str) -> None:
        address = httpx.URL(url.rstrip("/").removesuffix("/chat/completions"))
        self._key, self._model, self._setting = key.get_secret_value().strip() if key else "", model, setting
        self.name = f"the LLM server at {address.netloc.decode()}"  # a URL may hold a password
        address = address.copy_with(path="/v1") if address.path == "/" else address
        self._settings, self._host, self._route = settings, address.netloc.decode(), address.path
        self._http = httpx.Client(
            base_url=address,
            headers={b"Authorization": f"Bearer {self._key}".encode()} if self._key else {},
            timeout=settings.llm_timeout,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=settings.llm_concurrency),
            trust_env=address.host not in ("127.0.0.1", "localhost", "::1"),
        )
        self._failures, self._failed_at, self._last_failure = 0, 0.0, ""

    def _without_key(self, text: object) -> str:
        return " ".join((str(text).replace(self._key, "***") if self._key else str(text)).split())[:200]

    @_retrying
    def _request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        try:
            response = self._http.request("POST" if body else "GET", path, json=body)
        except httpx.TimeoutException:
            raise UnavailableError(f"{self.name} timed out", tries=2) from None
        except httpx.HTTPError as error:
            raise UnavailableError(f"{self.name} does not answer ({self._without_key(error)})") from None
        status = response.status_code
        if status in (401, 403):  # such a body may quote a part of the key
            raise LlmError(f"{self.name} refuses the key (HTTP {status}): check COGDEBIAS_{self._setting}_KEY")
        if status in (408, 429) or status >= 500:
            wait = response.headers.get("retry-after", "")
            raise UnavailableError(f"{self.name} answers HTTP {status}", int(wait) if wait.isdecimal() else 0)
        if status != 200:
            raise RefusedError(f"{self.name} answers HTTP {status}: {self._without_key(response.text)}")
        try:
            return response.json()
        except ValueError:
            raise LlmError(f"{self.name} sent broken JSON") from None

    @cached_property
    def model(self) -> str:
        if self._model:
            return self._model
        way_out = f"check COGDEBIAS_{self._setting}_URL, or name the model in COGDEBIAS_{self._setting}_MODEL"
        try:
            names = [str(each["id"]) for each in self._request("models")["data"]]
        except LlmError as error:
            raise ServerError(f"{error}: {way_out}") from None
        except (KeyError, TypeError):
            raise ServerError(f"{self.name} lists no models: {way_out}") from None
        if len(names) != 1:
            raise ServerError(f"{self.name} has {len(names)} models ({', '.join(names[:8])}): {way_out}")
        return names[0]

    @property
    def server_hash(self) -> str:
        """Two servers may give one name, such as `default`, to different models. So may two routes of a gateway."""
        return hashlib.sha256(f"{self._host}{self._route}".encode()).hexdigest()[:8]

    @cached_property
    def identity(self) -> str:
        """For cache keys."""
        return Cache(self._settings).name_for(f"{self.model} on {self.name}", self._route)

    def complete(self, prompt: str, meter: Meter, **options: Any) -> dict[str, Any]:
        """The first choice. There is no system message, since some chat templates refuse one."""
        if self._failures >= _FAILURES_BEFORE_REST and time.monotonic() < self._failed_at + _REST_SECONDS:
            raise UnavailableError(self._last_failure)
        meter.spend()
        body = {"model": self.model, "messages": [{"role": "user", "content": prompt}], **options}
        try:
            choice = dict(self._request("chat/completions", body)["choices"][0])
        except UnavailableError as error:
            self._failures, self._failed_at, self._last_failure = self._failures + 1, time.monotonic(), str(error)
            raise
        except (LookupError, TypeError, ValueError):
            raise LlmError(f"{self.name} sent a reply with no answer in it") from None
        self._failures = 0
        return choice

    def say(self, prompt: str, meter: Meter, **options: Any) -> str:
        """The answer's text, after any thinking."""
        message = self.complete(prompt, meter, **options).get("message")
        content = message.get("content") if isinstance(message, dict) else None
        return _THINKING.sub("", content).strip() if isinstance(content, str) else ""


def json_object(text: str) -> dict[str, Any]:
    """The object in an answer, with or without a code fence around it. Empty where there is none."""
    try:
        return dict(json.loads(text[text.index("{") : text.rindex("}") + 1]))
    except ValueError:
        return {}


def judging_chat(settings: Settings) -> Chat | None:
    return Chat(settings.llm_url, settings.llm_model, settings.llm_key, settings, "LLM") if settings.llm_url else None


def rewriting_chat(settings: Settings) -> Chat | None:
    """A key goes only to the server that it was set for."""
    if not settings.llm_rewrites:
        return None
    if settings.rewrite_url:
        return Chat(settings.rewrite_url, settings.rewrite_model, settings.rewrite_key, settings, "REWRITE")
    return judging_chat(settings.model_copy(update={"llm_model": settings.rewrite_model or settings.llm_model}))
