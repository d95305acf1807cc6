"""Who a firm is. Every table, match and split that speaks of firms takes its answer from here."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cogdebias.core.text.script import letters

_LEGAL_FORMS = re.compile(r"\b(?:the|inc|incorporated|corp|corporation|co|company|ltd|limited|plc)\b")


class Mention(NamedTuple):
    """What one filing or row says of its firm. `company_id` is a CIK, a stock code or the user's own id."""

    market: str | None = None
    company_id: str | None = None
    ticker: str | None = None
    company_name: str | None = None


class Key(NamedTuple):
    """One way to name a firm. Keys sort from the surest kind to the least sure."""

    rank: int
    value: str


@lru_cache(maxsize=2**16)
def _name_key(name: str) -> str:
    return letters(_LEGAL_FORMS.sub("", unicodedata.normalize("NFKC", name).lower()))


def keys_of(mention: Mention) -> list[Key]:
    """The surest first. Leading zeros, case, punctuation and legal forms make no other firm."""
    code = (mention.company_id or "").strip().lstrip("0")
    ticker = re.sub(r"[-/ ]", ".", (mention.ticker or "").strip().upper())
    name = _name_key(mention.company_name or "")
    if ticker.isdigit():  # a stock code, which is the company's id unless another is given
        ticker = ticker.lstrip("0")
        code = code or ticker
    return [Key(rank, value) for rank, value in enumerate([code, ticker, name]) if value]


class Firms:
    """Unites the ways in which rows name a firm, where some row shows them together.

    A key that was seen with several firms, such as a reused ticker, joins none of them.
    """

    def __init__(self, mentions: Iterable[Mention] = ()) -> None:
        self._seen_with: dict[Key, set[Mention]] = defaultdict(set)
        for mention in mentions:
            self.add(mention)

    def add(self, mention: Mention) -> None:
        for key in keys_of(mention):
            self._seen_with[key].add(mention)

    def markets_of(self, mention: Mention) -> set[str]:
        """The stated market, or else those in which its surest known key was seen."""
        if mention.market:
            return {mention.market}
        for key in keys_of(mention):
            if markets := {other.market for other in self._seen_with.get(key, ()) if other.market}:
                return markets
        return set()

    def market_of(self, mention: Mention) -> str | None:
        """The stated market, or else the only one in which the firm was seen."""
        markets = self.markets_of(mention)
        return markets.pop() if len(markets) == 1 else None

    def _surest_key(self, market: str | None, keys: list[Key]) -> Key:
        for key in keys:
            others = [keys_of(other) for other in self._seen_with.get(key, ()) if self.market_of(other) == market]
            surer = {self._surest_key(market, other) for other in others if other[0].rank < keys[0].rank}
            if surer:
                return surer.pop() if len(surer) == 1 else keys[0]
        return keys[0]

    def id_of(self, mention: Mention) -> str | None:
        """Such as `US:123`, by the surest key that is known of the firm. None if the mention names no firm."""
        if not (keys := keys_of(mention)):
            return None
        market = self.market_of(mention)
        return f"{market or ''}:{self._surest_key(market, keys).value}"


class Sighting(NamedTuple):
    """A filing's mention of its firm. Without a filing date, it is taken to be known from the end of its period."""

    mention: Mention
    filed_date: date | None = None
    period_end_date: date | None = None

    @property
    def known_from(self) -> date:
        return self.filed_date or self.period_end_date or date.max


def firm_ids(sightings: list[Sighting]) -> list[str | None]:
    """A dated filing's id rests on what was known on its day, so no later filing changes it.

    A firm therefore keeps the id under which it first filed, even where a later filing shows a surer key.
    An undated filing is in no backtest, and its id rests on all the others.
    """
    firms = Firms()
    first_ids: dict[str | None, str | None] = {}  # by the id that the firm's surest key gives
    filed_as: dict[Key, dict[Mention, str | None]] = defaultdict(dict)

    def first_id(mention: Mention) -> str | None:
        if (surest := firms.id_of(mention)) in first_ids:
            return first_ids[surest]
        earlier = (each for key in keys_of(mention) for each in filed_as[key].items())
        return next((id_ for other, id_ in earlier if firms.id_of(other) == surest), surest)

    dated: dict[Sighting, str | None] = {}
    in_order = sorted(set(sightings), key=lambda each: (each.known_from, repr(each)))
    for _, group in groupby(in_order, key=lambda each: each.known_from):
        of_one_day = list(group)
        for sighting in of_one_day:
            firms.add(sighting.mention)
        for sighting in (each for each in of_one_day if each.filed_date):
            dated[sighting] = first_ids[firms.id_of(sighting.mention)] = first_id(sighting.mention)
            for key in keys_of(sighting.mention):
                filed_as[key][sighting.mention] = dated[sighting]
    undated = {mention: first_id(mention) for mention in {each.mention for each in sightings if not each.filed_date}}
    return [dated[each] if each.filed_date else undated[each.mention] for each in sightings]
