"""Bias categories as people type them in a cell."""

import re
from collections.abc import Iterable

from cogdebias.core.errors import InputError
from cogdebias.core.taxonomy import CATEGORIES, CATEGORY_NAMES
from cogdebias.core.text.script import letters

_NAMES = {
    letters(spelling): category
    for category in CATEGORIES
    for spelling in (category, f"{category} bias", *(names[category] for names in CATEGORY_NAMES.values()))
}
_NONE = {"", "none", "no", "0", "false", "无"}


def named_categories(cell: str | Iterable[object]) -> list[str]:
    names = {letters(str(name)) for name in (re.split("[,;|/+，；、]", cell) if isinstance(cell, str) else cell)}
    if unknown := sorted(names - _NAMES.keys() - _NONE):
        raise InputError(f"'{unknown[0]}' is no category: choose from {', '.join(CATEGORIES)} or none")
    return [category for category in CATEGORIES if category in map(_NAMES.get, names)]
