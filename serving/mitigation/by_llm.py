"""Drafts from an LLM, with the published method's settings."""

from cogdebias.core.text.script import letters, tidy
from cogdebias.serving.llm.cache import Cache
from cogdebias.serving.llm.chat import Chat, Meter, RefusedError, json_object
from cogdebias.serving.llm.prompts import Prompts
from cogdebias.serving.mitigation.facts import is_sound
from cogdebias.serving.mitigation.flag import Draft, Flag
from cogdebias.serving.mitigation.strategies import SUGGESTIONS

_OPTIONS = {"temperature": 0.7, "top_p": 0.9, "max_tokens": 1024}


class LlmWriter:
    def __init__(self, chat: Chat, prompts: Prompts, cache: Cache) -> None:
        self._chat, self._prompts, self._cache = chat, prompts, cache

    def _said(self, flag: Flag, attempt: int, meter: Meter) -> str:
        prompt = self._prompts.rewrite(flag.text, flag.category, flag.language, flag.rationale, flag.strategies)
        if (said := self._cache.get(key := Cache.key(self._chat.identity, prompt, attempt))) is None:
            try:
                said = self._chat.say(prompt, meter, **_OPTIONS, response_format={"type": "json_object"})
            except RefusedError:
                said = self._chat.say(prompt, Meter(), **_OPTIONS)
            self._cache.put(key, said)
        return str(said)

    def draft(self, flag: Flag, attempt: int, meter: Meter) -> Draft | None:
        """None where the answer fails a check."""
        said = json_object(self._said(flag, attempt, meter))
        offered, revised = said.get("suggestions"), said.get("revised_text")
        if not isinstance(offered, list) or not all(
            isinstance(each, str) and letters(each) for each in [*offered, revised]
        ):
            return None
        *suggestions, revised = (flag.in_script(tidy(each)) for each in [*offered[:SUGGESTIONS], revised])
        if len(set(map(letters, suggestions))) < SUGGESTIONS:
            return None
        passes = all(is_sound(flag.text, each) for each in [*suggestions, revised])
        return Draft(f"llm:{self._chat.model}", suggestions, revised) if passes else None
