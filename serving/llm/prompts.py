"""Prompts from Jinja2 templates. A filing's text enters as a quoted value, and is never itself a template."""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.settings import Settings
from cogdebias.core.taxonomy import CATEGORIES, CATEGORY_NAMES, LANGUAGES

TEMPLATES = Path(__file__).resolve().parent / "templates"
# A server reads these as the end of the user's turn, wherever they stand.
_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|/?s>|/?think>|\w+_of_turn>|<SYS>>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])")


def quoted(text: str) -> str:
    return json.dumps(_CONTROL_TOKEN.sub(r"\g<0> ", text), ensure_ascii=False)


class Prompts:
    def __init__(self, settings: Settings) -> None:
        own = settings.llm_templates
        if own and not any((own / path.name).is_file() for path in TEMPLATES.glob("*.j2")):
            raise CogDeBiasError(
                f"COGDEBIAS_LLM_TEMPLATES is {own}, which holds no template named as those in {TEMPLATES} are"
            )
        loader = jinja2.FileSystemLoader([own, TEMPLATES] if own else TEMPLATES, encoding="utf-8-sig")
        self._templates = SandboxedEnvironment(loader=loader, undefined=jinja2.StrictUndefined, auto_reload=False)
        self._style = settings.llm_prompts
        examples = tomllib.loads((TEMPLATES / "examples.toml").read_text(encoding="utf-8"))["example"]
        self._examples = examples if self._style == "few-shot" else []

    def _render(self, template: str, text: str, category: str, language: str, **more: Any) -> str:
        name = CATEGORY_NAMES[language][category]
        values = {"sentence": quoted(text), "category": category, "name": name, "language": language, **more}
        try:
            prompt = self._templates.get_template(template).render(values, style=self._style)
        except (jinja2.TemplateError, UnicodeError) as error:
            where = getattr(error, "filename", None) or f"{template}, or the one that it includes for {category},"
            raise CogDeBiasError(f"the template {where} cannot be used: {error}") from error
        if values["sentence"] not in prompt:
            raise CogDeBiasError(f"the template {template} leaves out {{{{ sentence }}}}, so the LLM would not see it")
        return prompt

    def question(self, text: str, category: str, language: str, is_stated: bool = False) -> str:
        examples = [
            {"sentence": quoted(each["text"]), "answer": each["answer"]}
            for each in self._examples
            if (each["category"], each["language"]) == (category, language)
        ]
        return self._render("question.j2", text, category, language, examples=examples, is_stated=is_stated)

    def phrase(self, text: str, category: str, language: str) -> str:
        return self._render("phrase.j2", text, category, language)

    def rewrite(self, text: str, category: str, language: str, rationale: str, strategies: list[Any]) -> str:
        return self._render("rewrite.j2", text, category, language, rationale=quoted(rationale), strategies=strategies)

    def digest(self, of_rewrites: bool) -> str:
        """Changes when any prompt would. Rendering them all also finds a broken template before any call."""
        prompts = [
            self.rewrite("…", *kind, "", [])
            if of_rewrites
            else self.question("…", *kind) + self.question("…", *kind, is_stated=True) + self.phrase("…", *kind)
            for kind in ((category, language) for category in CATEGORIES for language in LANGUAGES)
        ]
        return hashlib.sha256("".join(prompts).encode()).hexdigest()[:8]
