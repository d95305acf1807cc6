"""TF-IDF of 1- to 3-grams of tokens, and the linear model over them that opens the first stage."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from cogdebias.serving.detector.arrays import Array, Tokens, load_arrays

_BITS = 19
BUCKETS = 2**_BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def presence(tokens: list[Tokens]) -> csr_matrix:
    """Which hashed n-grams each sentence holds."""
    lengths = np.fromiter(map(len, tokens), np.int64, len(tokens))
    ids = np.fromiter(chain.from_iterable(tokens), np.uint64, int(lengths.sum())) + np.uint64(1)
    row = np.repeat(np.arange(len(tokens)), lengths)
    rows, columns = [], []
    code = np.zeros_like(ids)
    for extra in range(3):
        size = max(len(ids) - extra, 0)
        code = (code[:size] ^ (code[:size] >> np.uint64(29)) ^ ids[extra:]) * _MIXER
        is_inside = row[:size] == row[extra:]
        rows.append(row[:size][is_inside])
        columns.append((code[is_inside] >> np.uint64(64 - _BITS)).astype(np.int64))
    where = np.concatenate(rows), np.concatenate(columns)
    matrix = csr_matrix((np.ones(len(where[0]), np.float32), where), shape=(len(tokens), BUCKETS))
    matrix.data[:] = 1
    return matrix


def tfidf(present: csr_matrix, idf: Array) -> csr_matrix:
    weighted = present.copy()
    weighted.data = idf[weighted.indices].astype(np.float32)
    norms = np.sqrt(np.asarray(weighted.power(2).sum(axis=1))).ravel()
    weighted.data /= np.repeat(np.maximum(norms, 1e-6), np.diff(weighted.indptr))
    return weighted


@dataclass
class NgramModel:
    """Gives a logit for each category, then one for any bias at all."""

    idf: Array
    weights: Array
    bias: Array

    def logits(self, tokens: list[Tokens]) -> Array:
        return np.asarray(tfidf(presence(tokens), self.idf) @ self.weights + self.bias)

    def arrays(self) -> dict[str, Array]:
        idf, weights = np.round(self.idf * 8).astype(np.uint8), np.round(self.weights * 32).astype(np.int16)
        return {"idf_eighths": idf, "weights_32nds": weights.T, "bias": self.bias}

    @classmethod
    def load(cls, path: Path) -> "NgramModel":
        stored = load_arrays(path)
        weights = np.ascontiguousarray(stored["weights_32nds"].T, np.float32) / 32
        return cls(stored["idf_eighths"].astype(np.float32) / 8, weights, stored["bias"])
