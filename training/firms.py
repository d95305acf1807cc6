"""Which firm a labelled sentence is from, and which firms a model has seen."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cogdebias.core.firms import Firms, Mention
from cogdebias.core.tables.rows import Row

_FILE = "firms.json"
_TICKER = re.compile(r"[A-Za-z]{1,5}(?:[.-][A-Za-z])?")
_HOME_MARKET = {"en": "US", "zh": "CN"}


class Typed(NamedTuple):
    """A cell that names a firm in a way that it does not state: by a CIK, a code, a ticker, a name or a `firm_id`."""

    cell: str
    market: str | None = None


Naming = Mention | Typed


def with_market(naming: Naming, language: str) -> Naming:
    """CIK 12 and the A-share 000012 are two firms, so a number with no market takes its sentence's language's."""
    is_number = any(str(cell).isdigit() for cell in naming)
    return naming._replace(market=_HOME_MARKET.get(language)) if is_number and not naming.market else naming


class Known(NamedTuple):
    trained: set[str]
    held_out: set[str]


def _namings_in(model: Path) -> dict[str, list[Naming]]:
    stored = json.loads((model / _FILE).read_bytes())
    mentions = stored.get("mentions", {})

    def namings(firm: str) -> list[Naming]:
        return [Mention(*each) for each in mentions[firm]] if mentions.get(firm) else [Typed(firm)]

    return {role: [naming for firm in stored[role] for naming in namings(firm)] for role in Known._fields}


class Roster:
    """One id for each firm, over every table, the corpus and the model that training starts from."""

    def __init__(self, rows: Iterable[Row] = (), start_from: Path | None = None) -> None:
        earlier = _namings_in(start_from) if start_from else {role: [] for role in Known._fields}
        namings = {*(row["naming"] for row in rows), *earlier["trained"], *earlier["held_out"]}
        self._own_ids = {each.company_id for each in namings if isinstance(each, Mention)}
        mentions = {naming: self._mention(naming) for naming in namings}
        firms = Firms(mentions.values())
        self._ids = {
            naming: firms.id_of(mention) or "".join(filter(None, mention)) for naming, mention in mentions.items()
        }
        self._mentions: dict[str, set[Mention]] = defaultdict(set)
        for naming, mention in mentions.items():
            self._mentions[self._ids[naming]].add(mention)
        self.known = Known(*({self._ids[naming] for naming in earlier[role]} for role in Known._fields))

    def _mention(self, naming: Naming) -> Mention:
        if isinstance(naming, Mention):
            return naming
        prefixed = re.fullmatch(r"([A-Z]{2})?:(.+)", naming.cell)
        market, cell = (prefixed[1] or naming.market, prefixed[2]) if prefixed else (naming.market, naming.cell)
        if cell.isdigit() or cell in self._own_ids:
            return Mention(market, company_id=cell)
        return Mention(market, ticker=cell if _TICKER.fullmatch(cell) else None, company_name=cell)

    def identified(self, rows: Iterable[Row]) -> list[Row]:
        return [row | {"firm": self._ids[row["naming"]]} for row in rows]

    def write(self, model: Path, known: Known) -> None:
        """With every way in which each firm was named, so that later training knows it by any of them."""
        mentions = {firm: sorted(self._mentions[firm], key=str) for firm in sorted(known.trained | known.held_out)}
        stored = {"trained": sorted(known.trained), "held_out": sorted(known.held_out), "mentions": mentions}
        (model / _FILE).write_text(json.dumps(stored, ensure_ascii=False) + "\n", encoding="utf-8")
