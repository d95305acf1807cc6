"""Who a firm is. Every table, match and split that speaks of firms takes its answer from here."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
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


def keys_of(mention: Mention) -> list[Key]:
    """The surest first. Leading zeros, case, punctuation and legal forms make no other firm."""
    code = (mention.company_id or "").strip().lstrip("0")
    ticker = re.sub(r"[-/ ]", ".", (mention.ticker or "").strip().upper())
    name = letters(_LEGAL_FORMS.sub("", unicodedata.normalize("NFKC", mention.company_name or "").lower()))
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

    def market_of(self, mention: Mention) -> str | None:
        """The stated market, or else the only one in which the firm was seen."""
        if mention.market:
            return mention.market
        for key in keys_of(mention):
            if markets := {other.market for other in self._seen_with.get(key, ()) if other.market}:
                return markets.pop() if len(markets) == 1 else None
        return None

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
