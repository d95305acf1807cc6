"""Distillation: a larger detector labels unlabelled sentences for a smaller one to learn from."""

import numpy as np

from cogdebias.core.progress import progress
from cogdebias.core.taxonomy import LANGUAGES
from cogdebias.core.text.script import canonical
from cogdebias.serving.detector.model import Detector
from cogdebias.training.dataset import Examples

_CHUNK = 20_000
# Of each language: the likeliest sentences by the teacher's first stage, and a random draw from the rest.
_LIKELIEST, _RANDOM = 45_000, 20_000


def teach(teacher: Detector, corpus: Examples, seed: int) -> Examples:
    """Choose from `corpus`, and fill in the teacher's probabilities."""
    random = np.random.default_rng(seed)
    chosen = []
    for language in LANGUAGES:
        rows = np.flatnonzero(corpus.language == language)
        chunks = [rows[at : at + _CHUNK] for at in range(0, len(rows), _CHUNK)]
        if chunks:
            reader = teacher.readers[language]
            tokens = (reader.encoder.tokenize(list(map(canonical, corpus.text[chunk]))) for chunk in chunks)
            logits = [reader.sift(each, language)[0].any_logit for each in tokens]
            ranked = rows[np.argsort(-np.concatenate(logits), kind="stable")]
            chosen += [*ranked[:_LIKELIEST], *random.permutation(ranked[_LIKELIEST:])[:_RANDOM]]
    taught = corpus[np.array(chosen, dtype=int)]
    with progress("Teacher reading sentences", len(taught)) as advance:
        for language in LANGUAGES:
            rows = np.flatnonzero(taught.language == language)
            for at in range(0, len(rows), _CHUNK):
                chunk = rows[at : at + _CHUNK]
                scores = teacher.score(list(taught.text[chunk]), language, first_stage=False).scores
                taught.targets[chunk] = scores.probabilities
                taught.severities[chunk] = np.where(scores.probabilities >= 0.5, scores.severities, 0)
                taught.patterns[chunk] = np.where(scores.probabilities >= 0.5, scores.patterns, -1)
                advance(len(chunk))
    return taught
