import pytest

from cogdebias.core.firms import Firms, Mention

BOTH = Mention("US", "0000000123", "SAME", "Larkspur Tools, Inc.")


@pytest.mark.parametrize(
    "other",
    [
        Mention("US", company_id="123"),
        Mention("US", ticker="same"),
        Mention("US", company_name="LARKSPUR TOOLS"),
        Mention(ticker="SAME"),
        Mention("US", "123", "RENAMED", "Larkspur Holdings"),
    ],
)
def test_a_row_that_shows_two_names_unites_them(other):
    firms = Firms([other, BOTH])
    assert firms.id_of(other) == firms.id_of(BOTH) == "US:123"


def test_a_name_reaches_a_cik_through_a_ticker():
    mentions = [
        Mention("US", "123", "SAME"),
        Mention("US", None, "SAME", "Larkspur"),
        Mention("US", None, None, "Larkspur"),
    ]
    assert set(map(Firms(mentions).id_of, mentions)) == {"US:123"}


def test_a_reused_ticker_joins_neither_firm():
    mentions = [BOTH, Mention("US", "456", "SAME"), Mention("US", ticker="SAME")]
    assert list(map(Firms(mentions).id_of, mentions)) == ["US:123", "US:456", "US:SAME"]


def test_markets_keep_equal_codes_apart():
    mentions = [Mention("CN", ticker="000001"), Mention("HK", "00001"), Mention(ticker="1"), Mention("CN", "1")]
    assert list(map(Firms(mentions).id_of, mentions)) == ["CN:1", "HK:1", ":1", "CN:1"]


def test_a_row_that_names_no_firm_has_no_id():
    assert Firms([BOTH]).id_of(Mention("US")) is None
