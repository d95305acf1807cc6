"""The knowledge base: debiasing strategies, and why each category is flagged."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from cogdebias.core.taxonomy import CATEGORY_NAMES
from cogdebias.serving.mitigation.edits import KNOWLEDGE

SUGGESTIONS = 3
_REASONS = {
    "en": {
        "confirmation": "it reads the evidence as support for a view already held, and weighs no other reading",
        "sunk_cost": "it gives what was already spent, and not what is still to be gained, as the reason to go on",
        "overconfidence": "it states more certainty or superiority than the sentence gives grounds for",
        "anchoring": "it judges by an earlier reference point, without asking whether that still applies",
        "bandwagon": "it gives what others are doing as the reason, in place of the company's own analysis",
        "recency": "it projects the latest results forward, without a longer record",
    },
    "zh": {
        "confirmation": "把证据解读为对既有观点的支持，未考虑其他解释",
        "sunk_cost": "以已经付出的投入而非未来的回报作为继续的理由",
        "overconfidence": "所表达的确定性或优越性超出了句中给出的依据",
        "anchoring": "以早先的参照点作判断，未说明其是否仍然适用",
        "bandwagon": "以他人的做法代替公司自身的分析作为理由",
        "recency": "把最近的表现外推到未来，未参考更长期的记录",
    },
}
_RATIONALES = {"en": "The wording “{}” is consistent with {}: {}.", "zh": "“{}”这一表述符合{}的特征：{}。"}


@dataclass(frozen=True)
class Strategy:
    id: str
    category: str
    name: str
    applies: str
    advice: str
    form: str
    cue: str | None = None

    def alternative(self, softened: str) -> str:
        return self.form.replace("{sentence}", re.sub(r"(?<!\.[A-Z])\.$|[!。！；;：:，,\s]+$", "", softened))


@cache
def knowledge_base(language: str) -> list[Strategy]:
    entries = tomllib.loads((KNOWLEDGE / "strategies.toml").read_text(encoding="utf-8"))["strategy"]
    return [Strategy(entry["id"], entry["category"], **entry[language]) for entry in entries]


def chosen(text: str, category: str, language: str) -> list[Strategy]:
    """Those whose cue is in the sentence come first, then those that fit any sentence."""
    own = [each for each in knowledge_base(language) if each.category == category]
    cued = [each for each in own if each.cue and re.search(each.cue, text, re.IGNORECASE)]
    return (cued + [each for each in own if not each.cue])[:SUGGESTIONS]


def rationale(phrase: str, category: str, language: str) -> str:
    return _RATIONALES[language].format(phrase, CATEGORY_NAMES[language][category], _REASONS[language][category])
