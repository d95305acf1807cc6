import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogdebias.core.text.script import canonical
from cogdebias.serving.detector.evidence import marked_span


def evidence(text, marked):
    """As if the encoder had marked these words of the canonical form, in tokens of up to three letters."""
    read = canonical(text)
    offsets = [token.span() for token in re.finditer(r"[a-z]{1,3}|\S", read)]
    start = read.index(marked)
    marks = np.array([2.0 if start <= left < start + len(marked) else -3.0 for left, _ in offsets])
    return text[slice(*marked_span(text, offsets, marks))]


@pytest.mark.parametrize(
    ("text", "marked", "expected"),
    [
        ("We grew our  Industry-Leading\nnetwork by 4%.", "leading net", "Industry-Leading\nnetwork"),
        ("The ﬁrm’s ﬁnest year PROVES our plan.", "proves our plan.", "PROVES our plan"),
        ("Sales were $1,200, and we will surely win; costs fell.", "sur", "and we will surely win"),
        ("收入 增長３％，充分證明了戰略的正確性。", "分证明", "充分證明了戰略的正確性"),
    ],
)
def test_evidence_is_whole_words_or_clauses_as_they_were_written(text, marked, expected):
    assert evidence(text, marked) == expected


@given(st.text("aZ ,.-\n\u200bİﬁ１公證，。", min_size=1, max_size=40), st.integers(0, 1000))
def test_evidence_is_never_empty_or_outside_its_text(text, seed):
    offsets = [token.span() for token in re.finditer(r"\S", canonical(text))]
    start, end = marked_span(text, offsets, np.random.default_rng(seed).normal(size=len(offsets)))
    assert 0 <= start < end <= len(text)
