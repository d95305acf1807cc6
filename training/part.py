"""Train one part of a model: its folds, then the trees and the calibration on what the folds left out."""

import shutil
from collections import Counter
from dataclasses import asdict, fields, replace
from itertools import chain
from pathlib import Path

import numpy as np

from cogdebias.core.progress import note
from cogdebias.serving.detector.arrays import Array, save_arrays
from cogdebias.serving.detector.features import Batch, feature_group, transform_all
from cogdebias.serving.detector.first_stage import NGRAMS_FILE, SKIMMER_FILE
from cogdebias.serving.detector.reader import ENCODER_FILE, TREES_FILE, features_file
from cogdebias.serving.manifest import Part
from cogdebias.training.calibration import HeldOut, blend, fit_calibration, row_weights
from cogdebias.training.dataset import TAUGHT
from cogdebias.training.fold import Fold, Material
from cogdebias.training.trees import Residuals

_TREE_FOLDS = 3


def _read_folds(material: Material, fold_of: Array, work: Path) -> tuple[HeldOut, Batch]:
    results = []
    for number in range(material.recipe.folds):
        fold = Fold(material, work / f"fold-{number + 1}", fold_of == number)
        fold.fit()
        note("Reading the firms that were held out")
        results.append(fold.read_left_out())
    helds, batches = zip(*results, strict=True)
    held = HeldOut(*(np.concatenate([getattr(each, column.name) for each in helds]) for column in fields(HeldOut)))
    texts, tokens = (list(chain.from_iterable(getattr(each, name) for each in batches)) for name in ("texts", "tokens"))
    embeddings, logits = (
        np.concatenate([getattr(each, name) for each in batches]) for name in ("embeddings", "logits")
    )
    return held, Batch(texts, tokens, embeddings, logits)


def _features(material: Material, names: list[str], fitted: Array, batch: Batch, out: Path) -> Array:
    """The groups learn from the `fitted` rows, and describe the batch."""
    groups = {name: feature_group(name) for name in names}
    for name, group in groups.items():
        group.fit(material.tokens(fitted), material.examples.labels[fitted])
        save_arrays(out / features_file(name), group.state)
    return np.hstack(list(transform_all(groups, batch).values()))


def fit_part(material: Material, languages: list[str], fold_of: Array, work: Path, out: Path) -> Part:
    """`fold_of` is -1 for a row that is always trained on. The files go to `out`."""
    examples, recipe = material.examples, material.recipe
    held, batch = _read_folds(material, fold_of, work)
    is_left_out = fold_of == 0 if recipe.folds == 1 else np.zeros(len(examples), bool)
    final = Fold(material, work / ("fold-1" if recipe.folds == 1 else "all-firms"), is_left_out)
    final.fit()
    out.mkdir(parents=True, exist_ok=True)
    for file in (NGRAMS_FILE, SKIMMER_FILE, ENCODER_FILE):
        shutil.copy(final.folder / file, out)

    note("Fitting the trees")
    # The folds' encoders place a sentence in spaces of their own, so their embeddings cannot be pooled.
    names = [name for name in recipe.features if name != "embedding" or recipe.folds == 1]
    features = _features(material, names, np.flatnonzero(~is_left_out & (examples.stratum != TAUGHT)), batch, out)
    read = examples[held.rows[held.is_read]]
    log_odds = blend(batch.logits, read.labels, row_weights(read)).log_odds(batch.logits)
    residuals = Residuals(features, read.labels, log_odds, row_weights(read), read.folds(_TREE_FOLDS))
    settings = residuals.search(recipe.search_trials, recipe.seed)
    residuals.fit(settings, recipe.seed).save_model(out / TREES_FILE)
    corrections = np.zeros((*held.logits.shape[:2], 1), np.float32)
    corrections[held.is_read, :, 0] = residuals.corrections(settings, recipe.seed)
    held = replace(held, logits=np.concatenate([corrections, held.logits], axis=-1))

    calibration = {
        language: asdict(fit_calibration(examples[held.rows], held, language, recipe.first_stage_recall))
        for language in languages
    }
    rows = Counter(
        f"{language} {stratum}" for language, stratum in zip(examples.language, examples.stratum, strict=True)
    )
    own_recipe = {name: value for name, value in asdict(recipe).items() if name != "bases"}
    training = {"recipe": own_recipe, "trees": settings, "rows": dict(sorted(rows.items()))}
    learnt = examples[~is_left_out]
    has_patterns, has_spans = bool((learnt.patterns >= 0).any()), bool((learnt.spans != "").any())
    return Part(out.name, material.base, names, calibration, training, True, has_patterns, has_spans)
