"""TF-IDF of the 1- to 3-grams that tell the categories apart best."""

import numpy as np

from cogdebias.serving.detector import ngrams
from cogdebias.serving.detector.arrays import Array, Tokens
from cogdebias.serving.detector.features import Batch, FeatureGroup

_PER_CATEGORY = 40


class Group(FeatureGroup):
    def fit(self, tokens: list[Tokens], labels: Array) -> None:
        present = ngrams.presence(tokens)
        count = np.asarray(present.sum(axis=0)).T
        expected = count * labels.mean(axis=0)
        excess = (present.T @ labels.astype(np.float32) - expected) / np.sqrt(expected + 1)
        columns = np.unique(np.argsort(-excess, axis=0)[:_PER_CATEGORY])
        self.state = {"columns": columns, "idf": np.log(len(labels) / (1 + count[columns, 0])) + 1}

    def transform(self, batch: Batch) -> Array:
        present = ngrams.presence(batch.tokens)
        sizes = np.sqrt(np.maximum(np.diff(present.indptr), 1))[:, None]
        return np.asarray(present[:, self.state["columns"]].toarray() * self.state["idf"] / sizes)
