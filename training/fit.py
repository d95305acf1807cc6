"""Train a whole detector, fold by fold, and write its folder."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.progress import note
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.core.text.script import canonical
from cogdebias.serving.detector import model
from cogdebias.serving.detector.arrays import Array, Tokens, load_arrays, save_arrays
from cogdebias.serving.detector.encoder import Encoder
from cogdebias.serving.detector.features import Batch, feature_group, transform_all
from cogdebias.serving.detector.ngrams import NgramModel
from cogdebias.serving.manifest import Manifest
from cogdebias.training import trees
from cogdebias.training.calibration import fit_calibration
from cogdebias.training.dataset import TAUGHT, Examples
from cogdebias.training.finetune import finetune
from cogdebias.training.linear import fit_ngrams, worth_reading
from cogdebias.training.metrics import weighted_f1
from cogdebias.training.recipe import Recipe

_HELD_OUT_PARTS = 6
_HELD_OUT_FILE, _FIRMS_FILE = "held-out.npz", "firms.json"


@dataclass
class _Run:
    """One training run. Each fold is a folder under `work`, and is skipped once it is finished."""

    examples: Examples
    recipe: Recipe
    work: Path
    base: str
    start_from: dict[str, Array] | None

    def __post_init__(self) -> None:
        self.tokens = Encoder(self.base).tokenize([canonical(text) for text in self.examples.text])

    def _tokens(self, rows: Array, most: int | None = None) -> list[Tokens]:
        return [self.tokens[row][:most] for row in np.flatnonzero(rows)]

    def _validator(self, rows: Array) -> Callable[[Encoder], float] | None:
        def f1(encoder: Encoder) -> float:
            logits = encoder.read(self._tokens(rows, model.WINDOW))[1][:, : len(CATEGORIES)]
            return weighted_f1(self.examples.labels[rows], logits >= 0)

        return f1 if self.recipe.keep_best_epoch and rows.any() else None

    def _encoder(self, folder: Path, is_fit: Array, is_held_out: Array) -> Encoder:
        path, checkpoint = folder / model.ENCODER_FILE, self.work / f"{folder.name}.pt"
        if not path.exists():
            is_fit, encoder = is_fit.copy(), Encoder(self.base)
            ratio, seed = self.recipe.negatives_per_positive, self.recipe.seed
            is_fit[is_fit] = worth_reading(
                encoder.spelt(self._tokens(is_fit)), self.examples.labels[is_fit], ratio, seed
            )
            arguments = (
                self.recipe,
                encoder,
                checkpoint,
                self.start_from,
                self._validator(is_held_out),
            )
            save_arrays(self.work / "draft.npz", finetune(self.examples[is_fit], self._tokens(is_fit), *arguments))
            (self.work / "draft.npz").replace(path)
            checkpoint.unlink(missing_ok=True)
        # From its file, so that everything after it is fitted to the encoder as it will be served.
        return Encoder(self.base).apply_changes(load_arrays(path)).for_inference()

    def _tree_settings(self, fit: tuple[Array, Array], held_out: tuple[Array, Array]) -> trees.Settings:
        path = self.work / "tree-settings.json"
        if not path.exists():
            path.write_text(
                json.dumps(trees.search_settings(fit, held_out, self.recipe.search_trials, self.recipe.seed))
            )
        return dict(json.loads(path.read_text()))

    def fit_fold(self, name: str, is_left_out: Array) -> dict[str, Array]:
        """Fit every part without the firms left out. Returns the logits for their labelled rows."""
        folder = self.work / name
        if (folder / _HELD_OUT_FILE).exists():
            return load_arrays(folder / _HELD_OUT_FILE)
        note(f"Training {name}")
        folder.mkdir(exist_ok=True)
        is_labelled = self.examples.stratum != TAUGHT
        encoder = self._encoder(folder, ~is_left_out, is_left_out & is_labelled)
        spelt = encoder.spelt(self._tokens(~is_left_out))
        fit_ngrams(spelt, self.examples.targets[~is_left_out]).save(folder / model.NGRAMS_FILE)

        note("Fitting the trees")
        tokens, labels, is_out = (
            self._tokens(is_labelled, model.WINDOW),
            self.examples.labels[is_labelled],
            is_left_out[is_labelled],
        )
        embeddings, outputs = encoder.read(tokens)
        groups = {group: feature_group(group) for group in self.recipe.features}
        kept = self._tokens(is_labelled & ~is_left_out, model.WINDOW)
        for group_name, group in groups.items():
            group.fit(Batch(encoder.tokenizer.decode_batch(kept), kept, embeddings[~is_out]), labels[~is_out])
            save_arrays(folder / model.features_file(group_name), group.state)
        features = transform_all(groups, Batch(encoder.tokenizer.decode_batch(tokens), tokens, embeddings))
        table = np.hstack(list(features.values()))
        settings = self._tree_settings((table[~is_out], labels[~is_out]), (table[is_out], labels[is_out]))
        booster = trees.fit_trees(table[~is_out], labels[~is_out], settings, self.recipe.seed)
        booster.save_model(folder / model.TREES_FILE)

        ngram_logits = NgramModel.load(folder / model.NGRAMS_FILE).logits(encoder.spelt(tokens))
        held_out = {
            "rows": np.flatnonzero(is_labelled)[is_out],
            "logits": model.source_logits(booster, features, outputs, ngram_logits)[is_out],
            "any_logit": ngram_logits[is_out, -1],
        }
        save_arrays(self.work / "draft.npz", held_out)
        (self.work / "draft.npz").replace(folder / _HELD_OUT_FILE)
        return held_out


def write_manifest(
    folder: Path,
    recipe: Recipe,
    examples: Examples,
    held_out: dict[str, Array],
    trees_settings: trees.Settings,
) -> Manifest:
    """Calibrate on the held-out logits, and name the model by its content."""
    fitted = fit_calibration(
        examples[held_out["rows"]], held_out["logits"], held_out["any_logit"], recipe.first_stage_recall
    )
    calibration = {language: asdict(each) for language, each in fitted.items()}
    digest = hashlib.sha256(json.dumps(calibration).encode())
    for path in sorted(folder.glob("*.npz")) + sorted(folder.glob("*.ubj")):
        digest.update(path.read_bytes())
    rows = Counter(
        f"{language} {stratum}" for language, stratum in zip(examples.language, examples.stratum, strict=True)
    )
    training = {"recipe": asdict(recipe), "trees": trees_settings, "rows": dict(sorted(rows.items()))}
    manifest = Manifest(digest.hexdigest()[:12], recipe.base_encoder, list(recipe.features), calibration, training)
    manifest.write(folder)
    return manifest


def _folds(examples: Examples, recipe: Recipe, earlier: dict[str, list[str]]) -> Array:
    """Each row's fold, or -1 if it is always trained on: a firm that the starting model knows cannot calibrate."""
    fold_of = examples.folds(recipe.folds if recipe.folds > 1 else _HELD_OUT_PARTS)
    known, held = set(earlier["trained"]), set(earlier["held_out"] if recipe.folds == 1 else [])
    fold_of = np.array(
        [
            -1 if firm in known else 0 if firm in held else fold
            for firm, fold in zip(examples.firm, fold_of, strict=True)
        ]
    )
    if not all((fold_of == fold).any() for fold in range(recipe.folds)):
        raise CogDeBiasError(
            "there are too few new firms to hold any out for calibration: add sentences from more firms"
        )
    return fold_of


def checkpoint_folder(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoints")


def fit(
    examples: Examples,
    recipe: Recipe,
    out: Path,
    base_model: str | None = None,
    start_from: Path | None = None,
) -> Manifest:
    """Write a model to `out`. The same call, made again after an interruption, carries on from its checkpoints."""
    key = hashlib.sha256(f"{examples.digest()} {recipe} {start_from}".encode()).hexdigest()[:12]
    work = checkpoint_folder(out) / key
    work.mkdir(parents=True, exist_ok=True)
    changes = load_arrays(start_from / model.ENCODER_FILE) if start_from else None
    run = _Run(examples, recipe, work, base_model or recipe.base_encoder, changes)
    earlier = json.loads((start_from / _FIRMS_FILE).read_bytes()) if start_from else {"trained": [], "held_out": []}
    fold_of = _folds(examples, recipe, earlier)
    results = [run.fit_fold(f"fold-{fold + 1}", fold_of == fold) for fold in range(recipe.folds)]
    final = "fold-1" if recipe.folds == 1 else "all-firms"
    run.fit_fold(final, np.zeros(len(examples), bool))
    draft = work / "model"
    shutil.copytree(work / final, draft, ignore=shutil.ignore_patterns(_HELD_OUT_FILE), dirs_exist_ok=True)
    held = set(examples.firm[fold_of == 0]) if recipe.folds == 1 else set()
    firms = {"trained": sorted({*examples.firm, *earlier["trained"]} - held), "held_out": sorted(held)}
    (draft / _FIRMS_FILE).write_text(json.dumps(firms), encoding="utf-8")
    held_out = {name: np.concatenate([result[name] for result in results]) for name in results[0]}
    manifest = write_manifest(draft, recipe, examples, held_out, json.loads((work / "tree-settings.json").read_text()))
    draft.replace(out)
    return manifest
