"""Which firm a labelled sentence is from, and which firms a model has seen."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cogdebias.core.firms import Firms, Mention
from cogdebias.core.tables.rows import Row
from cogdebias.core.text.script import letters

_FILE = "firms.json"
_TICKER = re.compile(r"[A-Za-z]{1,5}(?:[.-][A-Za-z])?")
_MARKET_OF_WIDTH = {5: "HK", 6: "CN", 10: "US"}
_HOME_MARKET = {"en": "US", "zh": "CN"}


class Typed(NamedTuple):
    """A cell that names a firm in a way that it does not state: by a CIK, a code, a ticker, a name or a `firm_id`."""

    cell: str
    market: str | None = None


Naming = Mention | Typed


def with_market(naming: Naming, language: str) -> Naming:
    """CIK 12 and the A-share 000012 are two firms, so a bare number takes a market: by its zeros, else its language."""
    number = next((cell for cell in naming if cell and cell.isdigit()), None)
    if naming.market or not number:
        return naming
    by_zeros = _MARKET_OF_WIDTH.get(len(number)) if number.startswith("0") else None
    return naming._replace(market=by_zeros or _HOME_MARKET.get(language))


class Known(NamedTuple):
    trained: set[str]
    held_out: set[str]


def _format_1_keys(naming: Naming) -> set[str]:
    """Format 1 knew a firm by the letters and digits of one cell, with no market."""
    return {letters(cell.rpartition(":")[2]).lstrip("0") for cell in naming if cell and cell != naming.market}


def _namings_in(model: Path, own: set[Naming]) -> dict[str, list[Naming]]:
    stored = json.loads((model / _FILE).read_bytes())
    if mentions := stored.get("mentions"):
        return {role: [Mention(*each) for firm in stored[role] for each in mentions[firm]] for role in Known._fields}
    keys = {role: {letters(firm) for firm in stored[role]} for role in Known._fields}
    return {
        role: [*map(Typed, stored[role]), *(each for each in own if _format_1_keys(each) & keys[role])]
        for role in Known._fields
    }


class Roster:
    """One id for each firm, over every table, the corpus and the model that training starts from."""

    def __init__(self, rows: Iterable[Row] = (), start_from: Path | None = None) -> None:
        own = {row["naming"] for row in rows}
        earlier = _namings_in(start_from, own) if start_from else {role: [] for role in Known._fields}
        namings = {*own, *earlier["trained"], *earlier["held_out"]}
        self._own_ids = {each.company_id for each in namings if isinstance(each, Mention)}
        self._a_shares = {cell for each in namings if each.market == "CN" for cell in each if cell and len(cell) == 6}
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
            return Mention("CN" if cell in self._a_shares else market, company_id=cell)
        return Mention(market, ticker=cell if _TICKER.fullmatch(cell) else None, company_name=cell)

    def identified(self, rows: Iterable[Row]) -> list[Row]:
        return [row | {"firm": self._ids[row["naming"]]} for row in rows]

    def add_firms_of(self, model: Path) -> None:
        other = Roster(start_from=model)
        for firm, mentions in other._mentions.items():
            self._mentions[firm] |= mentions
        self.known = Known(self.known.trained | other.known.trained, self.known.held_out | other.known.held_out)

    def write(self, model: Path, known: Known) -> None:
        """With every way in which each firm was named, so that later training knows it by any of them."""
        mentions = {firm: sorted(self._mentions[firm], key=str) for firm in sorted(known.trained | known.held_out)}
        stored = {"trained": sorted(known.trained), "held_out": sorted(known.held_out), "mentions": mentions}
        (model / _FILE).write_text(json.dumps(stored, ensure_ascii=False) + "\n", encoding="utf-8")
