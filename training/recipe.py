"""The settings of a training run, and the presets."""

from dataclasses import dataclass, field, replace

from cogdebias.core.taxonomy import LANGUAGES
from cogdebias.serving.manifest import Base

# The top layers serve the task that a base was trained for, and add little here but time.
_BY_LANGUAGE = {
    "en": Base("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", layers=10),
    "zh": Base("google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", layers=9),
}
_SMALL = Base("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42")
_LARGE = Base("FacebookAI/xlm-roberta-large")


@dataclass(frozen=True)
class Recipe:
    # Languages with the same base share one encoder.
    bases: dict[str, Base] = field(default_factory=_BY_LANGUAGE.copy)
    features: tuple[str, ...] = ("readings", "tfidf", "syntax", "sentiment", "sunk_cost_patterns")
    # Of the adapters. None trains the encoder's own weights.
    rank: int | None = 16
    epochs: int = 2
    learning_rate: float = 5e-4
    batch_size: int = 16
    accumulate: int = 1
    contrastive_weight: float = 0.02
    temperature: float = 0.07
    keep_best_epoch: bool = False
    max_steps: int | None = None
    # To save time, the encoder sees this many plain rows for each labelled one, the hardest first. None: all.
    negatives_per_positive: float | None = 1.4
    # Also to save time, most long sentences are cut to the clauses that matter, in about this many tokens.
    crop_tokens: int = 56
    # 1 holds some firms out of the model, for calibration. More cross-validate, then train on all.
    folds: int = 1
    search_trials: int = 6
    # The share of labelled sentences that the first stage must pass, on firms that it has not seen.
    first_stage_recall: float = 0.97
    seed: int = 0


_WHOLE = Recipe(rank=None, epochs=4, contrastive_weight=0.05, negatives_per_positive=None, crop_tokens=126)
PRESETS = {
    "default": Recipe(),
    # For a GPU: train a `teacher`, then `distilled` with that teacher and a corpus.
    "distilled": replace(_WHOLE, bases=dict.fromkeys(LANGUAGES, _SMALL), learning_rate=2e-4, batch_size=128, folds=3),
    "teacher": replace(
        _WHOLE, bases=dict.fromkeys(LANGUAGES, _LARGE), learning_rate=2.5e-5, batch_size=64, search_trials=0
    ),
    # The published settings.
    "full": replace(
        _WHOLE,
        bases=dict.fromkeys(LANGUAGES, _LARGE),
        features=("embedding", "tfidf", "parse_tree", "finbert", "sunk_cost_patterns"),
        epochs=5,
        learning_rate=2e-5,
        batch_size=32,
        accumulate=2,
        contrastive_weight=0.3,
        keep_best_epoch=True,
        search_trials=25,
    ),
}
