"""On simulated panels, a planted effect is found, and none is found where there is none."""

import numpy as np
import polars as pl
import pytest

from cogdebias.analyses.outcomes import read_outcomes
from cogdebias.analyses.studies import markets, outcomes, stress, trends
from cogdebias.core.errors import CogDeBiasError

FIRMS, YEARS = 150, 6


def simulated(seed, ratio):
    """Wordy firms are stressed more often and stressed reports are longer, which would fool a naive comparison."""
    random = np.random.default_rng(seed)
    firm, year = np.repeat(np.arange(FIRMS), YEARS), np.tile(np.arange(YEARS), FIRMS)
    habit = random.normal(0, 0.6, FIRMS)[firm]
    is_stressed = random.random(len(firm)) < 0.15 + 0.3 * (habit > 0)
    length = random.integers(300, 900, len(firm)) * (1 + is_stressed)
    base = 0.008 * length * np.exp(habit) * random.gamma(10, 0.1, len(firm))
    panel = pl.DataFrame({"firm_id": firm.astype(str), "fiscal_year": 2018 + year, "sector": (firm % 5).astype(str)})
    panel = panel.with_columns(
        market=pl.lit("US"),
        scored_count=length,
        log_length=np.log(length),
        is_stress_period=is_stressed,
        is_next_after_stress=None,
    )
    flags = random.poisson(base)
    outcome = habit + np.log(ratio) * 1000 * flags / length + random.normal(0, 3, len(firm))
    return {
        stress: panel.with_columns(flags=random.poisson(base * ratio**is_stressed)),
        trends: panel.with_columns(flags=random.poisson(base * ratio**year)),
        markets: panel.with_columns(
            market=np.where(firm < 70, "CN", "US"), flags=random.poisson(base * ratio ** (firm < 70))
        ),
        outcomes: panel.with_columns(flags=flags, outcome=outcome),
    }


@pytest.mark.parametrize("study", [stress, trends, markets, outcomes])
def test_a_planted_effect_is_found_and_an_absent_one_is_not(study):
    found = study.run(simulated(0, 1.7)[study])[0]
    assert found["p_value"] < 0.01
    assert found["low"] < (np.log(1.7) if study is outcomes else 1.7) < found["high"]
    assert sum(study.run(simulated(seed, 1.0)[study])[0]["p_value"] < 0.05 for seed in range(30)) <= 4


def test_what_cannot_be_estimated_has_a_remark_and_no_number():
    panel = simulated(0, 1)[stress]
    in_one_year = panel.with_columns(is_stress_period=pl.col("fiscal_year") == 2020)
    for rows in (panel.head(30), in_one_year, panel.with_columns(flags=0), panel.with_columns(is_stress_period=False)):
        assert [("estimate" in row, row["remark"][:13]) for row in stress.run(rows)] == [(False, "not estimated")] * 2


def test_an_estimate_that_rests_on_a_few_firms_says_so():
    panel = simulated(0, 1)[stress]
    nearly_all = (pl.col("fiscal_year") == 2020) & (pl.col("firm_id").cast(int) >= 4)
    assert "only 4 firms differ" in stress.run(panel.with_columns(is_stress_period=nearly_all))[0]["remark"]
    assert "remark" not in stress.run(panel)[0]


def test_outcomes_as_people_save_them(tmp_path):
    (tmp_path / "a.csv").write_text(
        "My returns\n\nTicker;Year;Return\n1.SZ;2023;-0,125\nacme;FY2023;1.234,5\nzed;2023;\n"
    )
    read = read_outcomes(tmp_path / "a.csv")
    assert read.select("ticker", "outcome").rows() == [("000001", -0.125), ("ACME", 1234.5)]
    panel = pl.DataFrame({"ticker": ["000001", "ZED"], "fiscal_year": pl.Series([2023, 2023], dtype=pl.Int32)})
    assert outcomes.joined(panel, read)[1].startswith("1 of the 2")
    (tmp_path / "a.csv").write_text('ticker,year,outcome\nA,2023,"1,234"\n')
    with pytest.raises(CogDeBiasError, match=r"row 2.*thousands or decimals"):
        read_outcomes(tmp_path / "a.csv")


def test_outcomes_follow_a_firm_through_its_names(tmp_path):
    panel = pl.DataFrame(
        [
            ("US", "0000000123", "SAME", 2021),
            ("US", None, "SAME", 2022),
            ("US", "7", "OLD", 2021),
            ("US", "8", "OLD", 2022),
        ],
        {"market": pl.String, "company_id": pl.String, "ticker": pl.String, "fiscal_year": pl.Int32},
        orient="row",
    )
    (tmp_path / "a.csv").write_text(
        "cik,ticker,year,outcome\n123,,2021,1\n123,,2022,2\n,OLD,2021,3\n,OLD,2022,4\n,OLD,2030,5\n"
    )
    matched, _ = outcomes.joined(panel, read_outcomes(tmp_path / "a.csv"))
    assert matched.sort("outcome").rows() == [(*row, place + 1) for place, row in enumerate(panel.rows())]
