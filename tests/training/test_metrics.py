import math

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics as reference

from cogdebias.serving.detector import ngrams
from cogdebias.serving.detector.arrays import sigmoid
from cogdebias.serving.detector.model import WINDOW, window_starts
from cogdebias.training import metrics
from cogdebias.training.calibration import HeldOut, fit_calibration
from cogdebias.training.dataset import Examples
from cogdebias.training.losses import contrastive_loss


@given(st.integers(0, 10_000), st.integers(5, 60))
def test_metrics_equal_scikit_learn(seed, size):
    random = np.random.default_rng(seed)
    truth, scores = random.random((size, 6)) < 0.3, random.random((size, 6)).round(1)
    assume(truth.any(0).all() and not truth[:, 0].all())
    flags = scores >= 0.6
    for average in ("weighted", "macro", "micro"):
        assert metrics.measured(metrics.METRICS[f"{average}_f1"], truth, flags) == pytest.approx(
            reference.f1_score(truth, flags, average=average, zero_division=0)
        )
    hamming_loss = metrics.measured(metrics.METRICS["hamming_loss"], truth, flags)
    assert hamming_loss == pytest.approx(reference.hamming_loss(truth, flags))
    precision = metrics.measured(metrics.precision, truth, flags)
    assert precision == pytest.approx(reference.precision_score(truth, flags, average="micro"))
    times = random.integers(3, size=size) + 1
    for metric in metrics.METRICS.values():
        repeated = metrics.measured(metric, truth.repeat(times, 0), flags.repeat(times, 0))
        assert metric(truth, flags, times) == pytest.approx(repeated)
    assert metrics.auroc(truth[:, 0], scores[:, 0]) == pytest.approx(reference.roc_auc_score(truth[:, 0], scores[:, 0]))


def test_mcnemar_and_false_alarms():
    assert metrics.mcnemar(np.array([True] * 5 + [False]), np.zeros(6, bool)) == (5, 0, pytest.approx(2 / 32))
    scores = np.array([0.9, 0.8, 0.4, 0.1, 0.85, 0.4, 0.3])
    assert metrics.false_alarms_at_recall(np.arange(7) < 4, scores, 0.7) == 2


def test_contrastive_positives_share_a_label_or_have_none():
    labels = torch.tensor([[1, 0], [1, 1], [0, 0], [0, 0]]).bool()
    apart = torch.tensor([[2.0, 0], [1, 0], [0, 1], [0, 3]])
    assert contrastive_loss(apart, labels, 1.0).item() == pytest.approx(math.log(1 + 2 / math.e))
    assert contrastive_loss(apart[[0, 2, 1, 3]], labels, 1.0).item() == pytest.approx(math.log(2 + math.e))


@given(st.integers(0, 1000))
def test_windows_cover_every_token(length):
    covered = {token for start in window_starts(length) for token in range(length)[start : start + WINDOW]}
    assert covered == set(range(length))


@given(st.lists(st.lists(st.integers(0, 250_000), max_size=12), min_size=1, max_size=5))
def test_ngrams_never_cross_sentences(tokens):
    together = ngrams.presence(tokens)
    assert all((together[row] != ngrams.presence([sentence])).nnz == 0 for row, sentence in enumerate(tokens))


def calibrated(labels, logits, any_logit, stratum):
    size = len(labels)
    same = [np.full(size, value, dtype=object) for value in ("", "en", "firm", "mdna")]
    examples = Examples(*same, stratum, labels * 1.0, labels * 1.0, labels * 0, labels * 0, np.ones(size, bool))
    held_out = HeldOut(np.arange(size), any_logit, any_logit, np.ones(size, bool), logits)
    return fit_calibration(examples, held_out, "en", 0.97)


def test_calibration_recovers_true_probabilities_and_keeps_the_recall():
    random, size = np.random.default_rng(0), 20_000
    true = random.normal(-4, 2.5, (size, 6))
    labels = random.random((size, 6)) < sigmoid(true)
    logits = np.stack([3 * true + 5, random.normal(size=(size, 6)), true + random.normal(size=(size, 6))], axis=-1)
    fitted = calibrated(labels, logits, true.max(1), np.full(size, "random"))
    assert np.abs(fitted.probabilities(logits) - sigmoid(true)).mean() < 0.005
    assert (true.max(1) >= fitted.dismiss_below)[labels.any(1)].mean() == pytest.approx(0.97, abs=0.002)


def test_probabilities_add_up_in_whole_documents_however_rich_the_other_rows_are():
    random, size = np.random.default_rng(0), 20_000
    is_running, logits = np.arange(size) < size / 2, random.normal(-6, 2.5, (size, 6, 1))
    labels = random.random((size, 6)) < sigmoid(logits[..., 0] + np.where(is_running, 0, 2)[:, None])
    any_logit = logits.max(axis=(1, 2))
    fitted = calibrated(labels, logits, any_logit, np.where(is_running, "running", "mined"))
    is_read = (any_logit >= fitted.dismiss_below)[:, None]
    given = np.where(is_read, fitted.probabilities(logits), fitted.dismissed_probabilities(any_logit))
    assert given[is_running].sum() == pytest.approx(labels[is_running].sum(), rel=0.05)


def test_a_bootstrap_interval_is_as_wide_as_theory_says():
    truth, flags = np.arange(10_000)[:, None] < 320, np.arange(10_000)[:, None] < 400
    half_width = 1.96 * math.sqrt(0.8 * 0.2 / 400)
    expected = (0.8 - half_width, 0.8 + half_width)
    assert metrics.interval(metrics.precision, truth, flags) == pytest.approx(expected, abs=0.005)
