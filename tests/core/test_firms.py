from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogdebias.core.firms import Firms, Mention, Sighting, firm_ids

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


def filed(year, **names):
    return Sighting(Mention("US", **names), date(year, 3, 1))


@pytest.mark.parametrize(
    ("sightings", "expected"),
    [
        ([filed(2020, company_id="123", ticker="SAME"), filed(2021, ticker="SAME")], ["US:123", "US:123"]),
        (
            [filed(2020, ticker="SAME"), filed(2021, company_id="123", ticker="SAME"), filed(2022, company_id="123")],
            ["US:SAME", "US:SAME", "US:SAME"],
        ),
        (
            [filed(2020, ticker="X"), filed(2021, company_id="1", ticker="X"), filed(2030, company_id="2", ticker="X")],
            ["US:X", "US:X", "US:2"],
        ),
        ([Sighting(Mention("US", ticker="SAME")), Sighting(BOTH)], ["US:123", "US:123"]),
    ],
)
def test_a_firm_keeps_the_id_under_which_it_first_filed(sightings, expected):
    assert firm_ids(sightings) == expected
    assert firm_ids(sightings[::-1]) == expected[::-1]


MENTIONS = st.builds(Mention, *(st.sampled_from([None, *pair]) for pair in (["US", "HK"], "12", "AB", "xy")))


@given(st.lists(MENTIONS, max_size=8), st.integers(0, 8))
def test_no_later_filing_changes_an_id(mentions, known):
    sightings = [Sighting(mention, date(2000 + step, 3, 1)) for step, mention in enumerate(mentions)]
    assert firm_ids(sightings)[:known] == firm_ids(sightings[:known])
