"""Fit the first stage and the encoder without some firms, and read those firms' sentences with them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from cogdebias.serving.detector.arrays import Array, Tokens, load_arrays, save_arrays
from cogdebias.serving.detector.encoder import Encoder, load_changes
from cogdebias.serving.detector.features import Batch
from cogdebias.serving.detector.first_stage import NGRAMS_FILE, SKIMMER_FILE, FirstStage
from cogdebias.serving.detector.model import WINDOW, window_starts
from cogdebias.serving.detector.ngrams import NgramModel
from cogdebias.serving.detector.reader import ENCODER_FILE, batch_of
from cogdebias.serving.manifest import Base
from cogdebias.training.calibration import HeldOut, thresholds
from cogdebias.training.dataset import TAUGHT, Examples
from cogdebias.training.finetune import finetune, fit_skimmer
from cogdebias.training.lessons import Lesson, cropped, lessons_of
from cogdebias.training.linear import fit_ngrams, worth_reading
from cogdebias.training.metrics import measured, weighted_f1
from cogdebias.training.recipe import Recipe

_UNCROPPED_SHARE = 0.3  # so that the encoder also learns to find a clause in a long sentence
_SKIMMER_TOKENS = 200


def _likeliest_window(tokens: Tokens, first_stage: FirstStage) -> Tokens:
    """A long sentence is served by its highest window, and this is nearly always that one."""
    if len(tokens) <= WINDOW:
        return tokens
    windows = [tokens[start : start + WINDOW] for start in window_starts(len(tokens))]
    return windows[int(first_stage.glance(windows).any_logit.argmax())]


@dataclass
class Material:
    """What every fold of one encoder is trained from."""

    examples: Examples
    recipe: Recipe
    base: Base
    copies: str | None
    start: Path | None  # the folder of the weights to carry on from

    @cached_property
    def words(self) -> Encoder:
        """Enough of the encoder for its tokenizer and its word embeddings."""
        return Encoder(replace(self.base, layers=1), self.copies)

    @cached_property
    def lessons(self) -> list[Lesson]:
        return lessons_of(self.examples, self.words)

    def tokens(self, rows: Array, most: int | None = WINDOW) -> list[Tokens]:
        return [self.lessons[row].tokens[:most] for row in rows]

    def earlier(self, file: str) -> dict[str, Array]:
        return load_changes(self.start / file) if self.start and (self.start / file).exists() else {}


@dataclass
class Fold:
    """Each model is a file in `folder`, and is not fitted again once it is there."""

    material: Material
    folder: Path
    is_left_out: Array

    def __post_init__(self) -> None:
        examples = self.material.examples
        self._fitted = np.flatnonzero(~self.is_left_out & examples.is_judged)
        self._left_out = np.flatnonzero(self.is_left_out & (examples.stratum != TAUGHT))
        self.folder.mkdir(parents=True, exist_ok=True)

    def _once(self, file: str, fit: Callable[[Path], dict[str, Array]]) -> None:
        if not (self.folder / file).exists():
            checkpoint = (self.folder / file).with_suffix(".pt")
            save_arrays(self.folder / "draft.npz", fit(checkpoint))
            (self.folder / "draft.npz").replace(self.folder / file)
            checkpoint.unlink(missing_ok=True)

    def _ngrams(self, _: Path) -> dict[str, Array]:
        material, rows = self.material, np.flatnonzero(~self.is_left_out)
        earlier = NgramModel.load(material.start / NGRAMS_FILE) if material.start else None
        spelt = material.words.spelt(material.tokens(rows, None))
        return fit_ngrams(spelt, material.examples.targets[rows], earlier).arrays()

    def _skimmer(self, checkpoint: Path) -> dict[str, Array]:
        material = self.material
        lessons = [cropped(material.lessons[row], 0, _SKIMMER_TOKENS, material.words) for row in self._fitted]
        lessons = [lesson for lesson in lessons if len(lesson.tokens) <= _SKIMMER_TOKENS]
        return fit_skimmer(material.words, lessons, material.recipe, checkpoint, material.earlier(SKIMMER_FILE))

    def _encoder_lessons(self) -> list[Lesson]:
        material, recipe = self.material, self.material.recipe
        spelt, labels = (
            material.words.spelt(material.tokens(self._fitted, None)),
            material.examples.labels[self._fitted],
        )
        rows = self._fitted[worth_reading(spelt, labels, recipe.negatives_per_positive, recipe.seed)]
        skimmer = FirstStage.load(self.folder, material.words, has_skimmer=True).skimmer
        assert skimmer is not None
        suspects = [int(marks.max(axis=1).argmax()) for marks in skimmer.read(material.tokens(rows, None)).marks]
        chances = np.random.default_rng(recipe.seed).random(len(rows))
        lengths = np.where(chances < _UNCROPPED_SHARE, WINDOW, recipe.crop_tokens)
        lessons = map(cropped, (material.lessons[row] for row in rows), suspects, lengths, [material.words] * len(rows))
        return [replace(each, tokens=each.tokens[:WINDOW], marks=each.marks[:WINDOW]) for each in lessons]

    def _encoder(self, checkpoint: Path) -> dict[str, Array]:
        material, examples = self.material, self.material.examples
        encoder, rows = Encoder(material.base, material.copies), self._left_out[examples.is_judged[self._left_out]]

        def f1() -> float:
            return measured(weighted_f1, examples.labels[rows], encoder.read(material.tokens(rows)).logits >= 0)

        validate = f1 if material.recipe.keep_best_epoch and len(rows) else None
        earlier = material.earlier(ENCODER_FILE)
        return finetune(encoder, self._encoder_lessons(), material.recipe, checkpoint, earlier, validate)

    def fit(self) -> None:
        self._once(NGRAMS_FILE, self._ngrams)
        self._once(SKIMMER_FILE, self._skimmer)
        self._once(ENCODER_FILE, self._encoder)

    def read_left_out(self) -> tuple[HeldOut, Batch]:
        """By the models as they will be served, from their files. The batch holds the rows that the encoder read."""
        material, rows = self.material, self._left_out
        changes = load_arrays(self.folder / ENCODER_FILE)
        encoder = Encoder(material.base, material.copies).apply_changes(changes).for_inference()
        first_stage = FirstStage.load(self.folder, encoder, has_skimmer=True)
        windows = [_likeliest_window(tokens, first_stage) for tokens in material.tokens(rows, None)]
        glance = first_stage.glance(windows)
        examples, recall = material.examples[rows], material.recipe.first_stage_recall
        _, dismiss_below = thresholds(examples, glance.ngram_logit, glance.any_logit, recall)
        is_read = examples.is_judged | (glance.any_logit >= dismiss_below)
        tokens = list(compress(windows, is_read))
        batch = batch_of(encoder, tokens, encoder.read(tokens), glance.logits[is_read])
        logits = np.zeros((len(rows), *batch.logits.shape[1:]), np.float32)
        logits[is_read] = batch.logits
        return HeldOut(rows, glance.ngram_logit, glance.any_logit, is_read, logits), batch
