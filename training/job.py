"""What `cogdebias train` does: gather the rows, then fit."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.progress import note
from cogdebias.core.settings import Settings
from cogdebias.serving.manifest import Manifest, model_folder
from cogdebias.training.corpus import read_corpus
from cogdebias.training.dataset import INVENTED, Examples
from cogdebias.training.labels import as_examples, hashed_labels, read_labels
from cogdebias.training.recipe import Recipe

_LEAST_LABELLED = 10
_ENOUGH_REAL_ROWS = 2000


@dataclass(frozen=True)
class Job:
    labels: list[Path]
    with_own_examples: bool
    corpus: list[Path]
    teacher: Path | None
    start_from: str | None

    def examples(self, recipe: Recipe, settings: Settings) -> Examples:
        if self.teacher and not self.corpus:
            raise CogDeBiasError("a teacher needs sentences to read: name them with --corpus")
        labels = read_labels(self.labels)
        rows = [*(labels.own if self.with_own_examples else []), *labels.rows]
        corpus = read_corpus(self.corpus, labels.held_back_firms, settings.parse_timeout) if self.corpus else {}
        rows = labels.for_training(rows + (hashed_labels(corpus) if corpus else []))
        examples = as_examples(rows)
        flagged = int(examples.labels.any(axis=1).sum())
        if min(flagged, len(examples) - flagged) < _LEAST_LABELLED:
            raise CogDeBiasError(
                f"training needs at least {_LEAST_LABELLED} sentences with a label and as many without: add more"
            )
        note(f"Training on {len(examples):,} sentences, of which {flagged:,} have a label")
        if (examples.stratum != INVENTED).sum() < _ENOUGH_REAL_ROWS:
            note(
                "warning: few of these are real sentences, where bias is rare, so expect false alarms: measure "
                "with `cogdebias evaluate`"
            )
        if self.teacher:
            from cogdebias.serving.detector.model import Detector
            from cogdebias.training.teach import teach

            unlabelled = labels.for_training([*rows, *corpus.values()])[len(rows) :]
            examples += teach(Detector.load(self.teacher), as_examples(unlabelled), recipe.seed)
        return examples

    def run(self, recipe: Recipe, out: Path, settings: Settings) -> Manifest:
        if out.exists() and (out.is_file() or any(out.iterdir())):
            raise CogDeBiasError(
                f"{out} already exists and is not empty: choose another --out, so that no model is lost"
            )
        start = model_folder(self.start_from) if self.start_from else None
        if start and (base := Manifest.read(start).base_encoder) != recipe.base_encoder:
            raise CogDeBiasError(f"the model in {start} is built on {base}, and this preset on {recipe.base_encoder}")
        examples = self.examples(recipe, settings)
        from cogdebias.training.fit import checkpoint_folder, fit

        manifest = fit(examples, recipe, out.resolve(), settings.base_model, start)
        shutil.rmtree(checkpoint_folder(out.resolve()))
        return manifest
