from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cogdebias.serving.detector import packed
from cogdebias.serving.detector.encoder import Encoder
from cogdebias.serving.manifest import SHIPPED_MODEL, Manifest


@given(st.lists(st.integers(2, 128), max_size=60))
def test_packs_hold_each_sentence_once_and_never_overflow(lengths):
    packs = packed.packs(lengths)
    assert sorted(index for pack in packs for index in pack) == list(range(len(lengths)))
    assert all(sum(lengths[index] for index in pack) <= 384 for pack in packs)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_packed_and_padded_reading_agree(monkeypatch, language):
    encoder = Encoder(replace(Manifest.read(SHIPPED_MODEL).part_of(language).base, layers=2)).eval()
    torch.nn.init.normal_(encoder.head.mark_weight, std=0.1)
    tokens = encoder.tokenize(["Rent was paid.", "公司必将脱颖而出。", "No rival can match our plants. " * 9, ""])
    end_to_end = encoder.read(tokens)
    monkeypatch.setattr(packed, "ARCHITECTURES", ())
    padded = encoder.read(tokens)
    np.testing.assert_allclose(end_to_end.embeddings, padded.embeddings, atol=1e-4)
    np.testing.assert_allclose(np.concatenate(end_to_end.marks), np.concatenate(padded.marks), atol=1e-3)
