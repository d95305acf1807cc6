"""What `cogdebias train` does: gather the rows, then fit."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.progress import note
from cogdebias.core.settings import Settings
from cogdebias.serving.manifest import Manifest, model_folder
from cogdebias.training.corpus import read_corpus
from cogdebias.training.dataset import INVENTED, LEAST_LABELLED, Examples
from cogdebias.training.firms import Roster
from cogdebias.training.labels import as_examples, hashed_labels, read_labels
from cogdebias.training.recipe import Recipe

_ENOUGH_REAL_ROWS = 2000


@dataclass(frozen=True)
class Job:
    labels: list[Path]
    with_own_examples: bool
    corpus: list[Path]
    teacher: Path | None
    start_from: str | None

    @property
    def _start(self) -> Path | None:
        return model_folder(self.start_from) if self.start_from else None

    def examples(self, recipe: Recipe, settings: Settings) -> tuple[Examples, Roster]:
        if self.teacher and not self.corpus:
            raise CogDeBiasError("a teacher needs sentences to read: name them with --corpus")
        labels = read_labels(self.labels)
        corpus = read_corpus(self.corpus, settings.parse_timeout) if self.corpus else {}
        roster = Roster([*labels.own, *labels.rows, *corpus.values()], self._start)
        labels, hashed = labels.identified(roster), roster.identified(hashed_labels(corpus) if corpus else [])
        rows = labels.for_training([*(labels.own if self.with_own_examples else []), *labels.rows, *hashed])
        examples = as_examples(rows)
        if not examples.is_enough:
            raise CogDeBiasError(
                f"training needs at least {LEAST_LABELLED} sentences with a label and as many without: add more"
            )
        flagged = int(examples.labels.any(axis=1).sum())
        note(f"Training on {len(examples):,} sentences, of which {flagged:,} have a label")
        if (examples.stratum != INVENTED).sum() < _ENOUGH_REAL_ROWS:
            note(
                "warning: few of these are real sentences, where bias is rare, so expect false alarms: measure "
                "with `cogdebias evaluate`"
            )
        if self.teacher:
            from cogdebias.serving.detector.model import Detector
            from cogdebias.training.teach import teach

            unlabelled = labels.for_training([*rows, *roster.identified(corpus.values())])[len(rows) :]
            examples += teach(Detector.load(self.teacher, settings.base_model), as_examples(unlabelled), recipe.seed)
        return examples, roster

    def run(self, recipe: Recipe, out: Path, settings: Settings) -> Manifest:
        if out.exists() and (out.is_file() or any(out.iterdir())):
            raise CogDeBiasError(
                f"{out} already exists and is not empty: choose another --out, so that no model is lost"
            )
        if self._start:
            Manifest.read(self._start)  # a wrong folder is refused before the corpus is read
        examples, roster = self.examples(recipe, settings)
        from cogdebias.training.fit import checkpoint_folder, fit

        manifest = fit(examples, roster, recipe, out.resolve(), settings.base_model, self._start)
        shutil.rmtree(checkpoint_folder(out.resolve()))
        return manifest
