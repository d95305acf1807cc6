"""Which language a text is in."""

import re
import unicodedata
from functools import cache
from typing import Any

from cogdebias.core.text.script import han_count, is_chinese

_SAMPLE_CHARS = 3000
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7af]")
_LETTER = re.compile(r"[^\W\d_]")
# Frequent in English and no common word of another language in Latin script.
_ENGLISH = re.compile(
    r"\b(?:the|and|our|with|that|this|from|were|which|have|are|by|its|these|their|would|been|not|during)\b"
)
# Short English sentences full of names get weak votes for many languages. Only a clear vote counts.
_ENGLISH_ODDS_FLOOR = 0.02


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def detect_language(text: str) -> str:
    """`en`, `zh`, another ISO 639 code, or `und` for a text without letters."""
    if len(text) > _SAMPLE_CHARS:
        step = len(text) // 6
        text = " ".join(text[at : at + _SAMPLE_CHARS // 6] for at in range(0, len(text), step))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)  # full-width letters are letters of their own language
        other_script = _KANA_OR_HANGUL.findall(text)
        if len(other_script) >= 2 and len(other_script) * 8 > han_count(text):
            return "ko" if other_script[0] >= "\uac00" else "ja"
        if is_chinese(text):
            return "zh"
    if not _LETTER.search(text):
        return "und"
    lowered = text.lower()
    words = lowered.count(" ") + 1
    if len(_ENGLISH.findall(lowered)) * 30 >= words:
        return "en"
    ranked = _identifier().rank(lowered)
    best, probability = ranked[0]
    if han_count(text) and best in ("zh", "wuu", "yue", "ja"):
        return "zh"
    is_clear = probability > 0.5 and dict(ranked)["en"] < _ENGLISH_ODDS_FLOOR * probability
    is_latin = len(re.findall("[a-z]", lowered)) * 2 > len(_LETTER.findall(text))
    return "en" if is_latin and not is_clear else str(best)
