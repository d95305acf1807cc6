"""Distillation: a larger detector labels unlabelled sentences for a smaller one to learn from."""

import numpy as np

from cogdebias.core.progress import progress
from cogdebias.core.taxonomy import LANGUAGES
from cogdebias.serving.detector.model import Detector
from cogdebias.training.dataset import Examples

_CHUNK = 20_000
# Of each language: the likeliest sentences by the teacher's n-grams, and a random draw from the rest.
_LIKELIEST, _RANDOM = 45_000, 20_000


def teach(teacher: Detector, corpus: Examples, seed: int) -> Examples:
    """Choose from `corpus`, and fill in the teacher's probabilities."""
    random = np.random.default_rng(seed)
    chosen = []
    for language in LANGUAGES:
        rows = np.flatnonzero(corpus.language == language)
        chunks = [rows[at : at + _CHUNK] for at in range(0, len(rows), _CHUNK)]
        if chunks:
            logits = [teacher.ngram_logits(teacher.tokenize(list(corpus.text[chunk])))[:, -1] for chunk in chunks]
            ranked = rows[np.argsort(-np.concatenate(logits), kind="stable")]
            chosen += [*ranked[:_LIKELIEST], *random.permutation(ranked[_LIKELIEST:])[:_RANDOM]]
    taught = corpus[np.array(chosen, dtype=int)]
    with progress("Teacher reading sentences", len(taught)) as advance:
        for language in LANGUAGES:
            rows = np.flatnonzero(taught.language == language)
            for at in range(0, len(rows), _CHUNK):
                chunk = rows[at : at + _CHUNK]
                scores = teacher.score(list(taught.text[chunk]), language, first_stage=False)
                taught.targets[chunk] = scores.probabilities
                taught.severities[chunk] = np.where(scores.probabilities >= 0.5, scores.severities, 0)
                advance(len(chunk))
    return taught
