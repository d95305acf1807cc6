"""A flagged sentence to rewrite, and a draft of its rewrite."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from cogdebias.core.text.script import simplified, traditional
from cogdebias.serving.mitigation import strategies
from cogdebias.serving.mitigation.strategies import Strategy


@dataclass
class Draft:
    generator: str
    suggestions: list[str]
    revised_text: str | None


@dataclass
class Flag:
    text: str
    category: str
    language: str
    phrase: str
    other_categories: list[str]  # those that the sentence is also flagged for

    @cached_property
    def plain(self) -> str:
        """What the rules read: Simplified characters."""
        return simplified(self.text) if self.language == "zh" else self.text

    @cached_property
    def is_traditional(self) -> bool:
        # A Simplified sentence may hold a Traditional character in a name.
        changes = [sum(map(str.__ne__, self.text, other)) for other in (self.plain, traditional(self.text))]
        return self.language == "zh" and changes[0] > changes[1]

    @cached_property
    def strategies(self) -> list[Strategy]:
        return strategies.chosen(self.plain, self.category, self.language)

    @property
    def rationale(self) -> str:
        return self.in_script(strategies.rationale("\0", self.category, self.language)).replace("\0", self.phrase)

    def in_script(self, text: str) -> str:
        return traditional(text) if self.is_traditional else text

    def restored(self, edit: str) -> str:
        """An edit of `plain`, with the source's own characters wherever it left them alone."""
        converted = self.in_script(edit)
        if self.plain == self.text or len(self.plain) != len(self.text) or len(converted) != len(edit):
            return converted
        characters = list(converted)
        for source, at, size in SequenceMatcher(None, self.plain, edit, autojunk=False).get_matching_blocks():
            if size > 1:
                characters[at : at + size] = self.text[source : source + size]
        return "".join(characters)
