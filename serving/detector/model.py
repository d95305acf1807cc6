"""A trained detector: its parts, its folder, and the way from a sentence to probabilities."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xgboost

from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.core.text.script import canonical
from cogdebias.serving.detector.arrays import Array, Tokens, load_arrays
from cogdebias.serving.detector.calibration import Calibration
from cogdebias.serving.detector.encoder import Encoder
from cogdebias.serving.detector.features import Batch, FeatureGroup, feature_group, transform_all
from cogdebias.serving.detector.ngrams import NgramModel
from cogdebias.serving.manifest import Manifest

ENCODER_FILE, NGRAMS_FILE, TREES_FILE = "encoder.npz", "ngrams.npz", "trees.ubj"
# A longer sentence is read in overlapping windows, and takes the highest score of any.
WINDOW, _WINDOW_STEP = 126, 80
_COUNT = len(CATEGORIES)


def features_file(name: str) -> str:
    return f"features-{name}.npz"


def windows(tokens: Tokens) -> list[Tokens]:
    last = max(0, len(tokens) - WINDOW)
    return [tokens[start : start + WINDOW] for start in [*range(0, last, _WINDOW_STEP), last]]


def source_logits(trees: xgboost.Booster, features: dict[str, Array], outputs: Array, ngram_logits: Array) -> Array:
    """Sentences × categories × `calibration.SOURCES`."""
    margins = trees.inplace_predict(np.hstack(list(features.values())), predict_type="margin")
    return np.stack([margins.reshape(-1, _COUNT), outputs[:, :_COUNT], ngram_logits[:, :_COUNT]], axis=-1)


@dataclass
class Scores:
    probabilities: Array  # sentences × categories
    severities: Array  # the same, from 1 to 5
    is_read: Array  # whether the encoder read the sentence


@dataclass
class Detector:
    manifest: Manifest
    encoder: Encoder
    ngrams: NgramModel
    groups: dict[str, FeatureGroup]
    trees: xgboost.Booster

    @classmethod
    def load(cls, folder: Path, base_model: str | None = None) -> "Detector":
        manifest = Manifest.read(folder)
        encoder = Encoder(base_model or manifest.base_encoder).apply_changes(load_arrays(folder / ENCODER_FILE))
        groups = {name: feature_group(name, load_arrays(folder / features_file(name))) for name in manifest.features}
        trees = xgboost.Booster(model_file=folder / TREES_FILE)
        return cls(manifest, encoder.for_inference(), NgramModel.load(folder / NGRAMS_FILE), groups, trees)

    def calibration(self, language: str) -> Calibration:
        return Calibration(**self.manifest.calibration[language])

    def tokenize(self, texts: list[str]) -> list[Tokens]:
        return self.encoder.tokenize([canonical(text) for text in texts])

    def windows(self, texts: list[str]) -> tuple[list[Tokens], Array]:
        """Every window of every text, and the index of the text that each belongs to."""
        split = [windows(tokens) for tokens in self.tokenize(texts)]
        return [window for each in split for window in each], np.repeat(
            np.arange(len(texts)), [len(each) for each in split]
        )

    def ngram_logits(self, tokens: list[Tokens]) -> Array:
        return self.ngrams.logits(self.encoder.spelt(tokens))

    def read(self, tokens: list[Tokens]) -> tuple[dict[str, Array], Array]:
        """The trees' features by group, and the encoder's outputs."""
        embeddings, outputs = self.encoder.read(tokens)
        batch = Batch(self.encoder.tokenizer.decode_batch(tokens), tokens, embeddings)
        return transform_all(self.groups, batch), outputs

    def passes(self, texts: list[str], language: str) -> Array:
        """Whether the first stage sends each sentence on."""
        tokens, owner = self.windows(texts)
        is_read = self.ngram_logits(tokens)[:, -1] >= self.calibration(language).dismiss_below
        return np.asarray(np.logical_or.reduceat(is_read, np.searchsorted(owner, np.arange(len(texts)))))

    def score(self, texts: list[str], language: str, first_stage: bool = True) -> Scores:
        calibration = self.calibration(language)
        tokens, owner = self.windows(texts)
        ngram_logits = self.ngram_logits(tokens)
        probabilities = calibration.dismissed_probabilities(ngram_logits[:, -1])
        severities = np.ones_like(probabilities)
        is_read = (ngram_logits[:, -1] >= calibration.dismiss_below) | (not first_stage)
        if is_read.any():
            features, outputs = self.read([tokens[index] for index in np.flatnonzero(is_read)])
            logits = source_logits(self.trees, features, outputs, ngram_logits[is_read])
            probabilities[is_read], severities[is_read] = (
                calibration.probabilities(logits),
                outputs[:, _COUNT:],
            )
        starts = np.searchsorted(owner, np.arange(len(texts)))
        best = np.maximum.reduceat(probabilities, starts)
        severity = np.maximum.reduceat(np.where(probabilities == best[owner], severities, 1), starts)
        return Scores(best, np.clip(np.round(severity), 1, 5).astype(int), np.logical_or.reduceat(is_read, starts))

    def embed(self, texts: list[str]) -> Array:
        """Unit vectors. A long sentence's is the mean of its windows'."""
        tokens, owner = self.windows(texts)
        summed = np.add.reduceat(self.encoder.read(tokens)[0], np.searchsorted(owner, np.arange(len(texts))))
        return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True))
