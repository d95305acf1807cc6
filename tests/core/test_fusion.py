import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import logit

from cogdebias.core.fusion import needs_review


@given(st.floats(0, 1), st.floats(0.11, 0.99))
def test_the_review_band_is_in_log_odds(probability, threshold):
    distance = abs(logit(probability) - logit(threshold))
    assume(distance != pytest.approx(logit(0.7)))
    assert needs_review(probability, threshold) == (distance < logit(0.7))


def test_at_a_threshold_of_one_half_it_runs_from_three_to_seven_tenths():
    assert [each for each in (0, 0.3, 0.301, 0.699, 0.7, 1) if needs_review(each, 0.5)] == [0.301, 0.699]


def test_a_low_threshold_takes_in_no_plain_sentence():
    assert not needs_review(0.001, 0.15)
