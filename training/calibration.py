"""Fit probabilities and the first stage's threshold, on logits from firms that the models did not see.

Rows were drawn for labelling by their wording alone, so the chance of a label given the wording is the natural
one. The n-gram logit, which is much like what they were drawn by, is among the inputs for that reason.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from cogdebias.core.taxonomy import CATEGORIES, LANGUAGES
from cogdebias.serving.detector.arrays import Array, sigmoid
from cogdebias.serving.detector.calibration import Calibration
from cogdebias.training.dataset import INVENTED, Examples

# Invented rows are nearly all that is known of the rare categories, but bias is far commoner in them.
_INVENTED_WEIGHT = 0.5
_INTERCEPT_PENALTY = 10.0
_LEAST_LABELLED = 30


def _blend(logits: Array, labels: Array, weights: Array, penalty: float) -> tuple[list[float], list[float]]:
    """Logistic regression with slopes shared by the categories, and their intercepts drawn together."""
    sources = logits.shape[-1]

    def loss(values: Array) -> tuple[float, Array]:
        slopes, intercepts = values[:sources], values[sources:]
        blended, spread = logits @ slopes + intercepts, intercepts - intercepts.mean()
        errors = (sigmoid(blended) - labels) * weights[:, None]
        fit = ((np.logaddexp(0, blended) - labels * blended) * weights[:, None]).sum()
        gradient = [np.einsum("nc,ncs->s", errors, logits) + slopes, errors.sum(axis=0) + penalty * spread]
        return fit + (slopes @ slopes + penalty * spread @ spread) / 2, np.concatenate(gradient)

    start = np.array([1 / sources] * sources + [0.0] * len(CATEGORIES))
    bounds = [(0, None)] * sources + [(-20, 20)] * len(CATEGORIES)
    values = np.round(minimize(loss, start, jac=True, bounds=bounds).x, 4).tolist()
    return values[:sources], values[sources:]


def _fit(examples: Examples, logits: Array, any_logit: Array, recall: float) -> Calibration:
    is_invented, is_labelled = examples.stratum == INVENTED, examples.labels.any(axis=1)
    weights = np.where(is_invented, _INVENTED_WEIGHT, 1.0)
    slopes, intercepts = _blend(logits.astype(float), examples.labels, weights, _INTERCEPT_PENALTY)
    # Invented rows stand for bias without cue words, so each kind must pass on its own.
    kinds = [any_logit[is_labelled & kind] for kind in (is_invented, ~is_invented) if (is_labelled & kind).any()]
    threshold = min((float(np.quantile(kind, 1 - recall, method="lower")) for kind in kinds), default=-99.0)
    read = Calibration(slopes, intercepts, round(threshold, 4), [])
    return replace(read, dismissed_intercepts=_dismissed_intercepts(examples, read, logits, any_logit, recall))


def _dismissed_intercepts(
    examples: Examples, read: Calibration, logits: Array, any_logit: Array, recall: float
) -> list[float]:
    """Share out, among the dismissed sentences of running text, the bias that the first stage is known to miss.

    Their own labels cannot say it: few have any, and most of those were picked for looking doubtful.
    """
    is_real = examples.stratum != INVENTED
    natural = next(rows for rows in (examples.stratum == "random", is_real, ~is_real) if rows.any())
    is_dismissed = any_logit < read.dismiss_below
    missed = read.probabilities(logits[natural & ~is_dismissed]).sum() * (1 - recall) / recall
    mass = np.exp(any_logit[natural & is_dismissed]).sum() + np.exp(max(read.dismiss_below, -20))
    counts = examples.labels[is_real].sum(axis=0) + 1
    return [round(float(value), 4) for value in np.log(max(missed, 1e-6) / mass * counts / counts.sum())]


def fit_calibration(examples: Examples, logits: Array, any_logit: Array, recall: float) -> dict[str, Calibration]:
    """By language. One with too few labelled rows takes the calibration of all rows."""
    fitted = {}
    for language in LANGUAGES:
        rows = examples.language == language
        if examples.labels[rows].any(axis=1).sum() < _LEAST_LABELLED:
            rows = np.ones_like(rows)
        fitted[language] = _fit(examples[rows], logits[rows], any_logit[rows], recall)
    return fitted
