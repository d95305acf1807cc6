"""The cheap models that choose what the encoder reads: n-grams for every sentence, then the skimmer for some."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cogdebias.serving.detector.arrays import Array, Tokens, load_arrays
from cogdebias.serving.detector.encoder import Encoder
from cogdebias.serving.detector.ngrams import NgramModel
from cogdebias.serving.detector.skimmer import Skimmer

NGRAMS_FILE, SKIMMER_FILE = "ngrams.npz", "skimmer.npz"
_SKIMMER_SHARE = 0.6


@dataclass
class Glance:
    """What the first stage made of some sentences."""

    logits: Array  # sentences × categories × its models
    ngram_logit: Array  # for any bias
    any_logit: Array  # the same, by both models where both looked


@dataclass
class FirstStage:
    encoder: Encoder
    ngrams: NgramModel
    skimmer: Skimmer | None

    @classmethod
    def load(cls, folder: Path, encoder: Encoder, has_skimmer: bool) -> "FirstStage":
        skimmer = Skimmer.load(encoder, load_arrays(folder / SKIMMER_FILE)).for_inference() if has_skimmer else None
        return cls(encoder, NgramModel.load(folder / NGRAMS_FILE), skimmer)

    def glance(self, tokens: list[Tokens], skim_from: float = -np.inf) -> Glance:
        by_ngrams = self.ngrams.logits(self.encoder.spelt(tokens))
        ngram_logit = by_ngrams[:, -1]
        if self.skimmer is None:
            return Glance(by_ngrams[:, :-1, None], ngram_logit, ngram_logit)
        rows = np.flatnonzero(ngram_logit >= skim_from)
        by_skimmer, any_logit = np.zeros_like(by_ngrams[:, :-1]), ngram_logit.copy()
        by_skimmer[rows] = self.skimmer.read([tokens[row] for row in rows]).logits
        any_logit[rows] += _SKIMMER_SHARE * (np.logaddexp.reduce(by_skimmer[rows], axis=1) - ngram_logit[rows])
        return Glance(np.stack([by_ngrams[:, :-1], by_skimmer], axis=-1), ngram_logit, any_logit)
