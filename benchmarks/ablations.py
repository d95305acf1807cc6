"""Baselines and ablations of the detector: micro F1 on the rows that a label folder marks for measuring.

    python benchmarks/ablations.py LABELS --corpus PATH --work DIR [--rows N] [--max-steps N]

Every variant is the `default` preset with one change, and no search over the trees' settings.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from cogdebias.core.taxonomy import CATEGORIES, LANGUAGES
from cogdebias.core.text.script import canonical
from cogdebias.serving.detector.arrays import Array, sigmoid
from cogdebias.serving.detector.model import Detector
from cogdebias.training.dataset import Examples
from cogdebias.training.evaluation import groups
from cogdebias.training.fit import fit
from cogdebias.training.metrics import measured, micro_f1
from cogdebias.training.recipe import PRESETS, Recipe

# The codebook's cue words.
_CUES = {
    "confirmation": r"validat|\bprov(e[sd]?|ing)\b|testament|demonstrat\w+ the"
    r"|证明|验证了|印证|彰显|充分体现|基本面没有",
    "sunk_cost": r"already (invested|spent)|have invested|too far|see it through|半途而废|前期投入|已投入",
    "overconfidence": r"confident|no doubt|unmatched|best-in-class|industry-leading|uniquely|必将|坚信|信心|[业际]领先",
    "anchoring": r"stand by|original (target|guidance)|pre-pandemic level|undervalued|目标(保持)?不变|恢复至",
    "bandwagon": r"like (our peers|other|many)|everyone is|riding the|顺应|紧跟|纷纷|对标",
    "recency": r"momentum|new normal|延续.{0,12}势头",
}


def _scored(detector: Detector, sentences: Examples) -> Array:
    probabilities = np.zeros(sentences.targets.shape)
    for language in LANGUAGES:
        rows = sentences.language == language
        probabilities[rows] = detector.score(list(sentences.text[rows]), language).scores.probabilities
    return probabilities


def _by_first_stage(detector: Detector, sentences: Examples) -> Array:
    """Sentences × categories × the n-grams and the skimmer."""
    logits = np.zeros((*sentences.targets.shape, 2))
    for language, reader in detector.readers.items():
        rows = sentences.language == language
        tokens = reader.encoder.tokenize(list(map(canonical, sentences.text[rows])))
        logits[rows] = reader.first_stage.glance(tokens).logits
    return sigmoid(logits)


def variants(trained: Callable[[str, Recipe], Detector], dev: Examples, recipe: Recipe) -> Iterator[tuple[str, Array]]:
    yield "Cue words", np.array([[bool(re.search(_CUES[c], canonical(text))) for c in CATEGORIES] for text in dev.text])
    default = trained("default", recipe)
    first_stage = _by_first_stage(default, dev)
    yield "N-grams alone", first_stage[..., 0]
    yield "The skimmer alone", first_stage[..., 1]
    yield "`default` preset", _scored(default, dev)
    yield "No contrastive loss", _scored(trained("bce", replace(recipe, contrastive_weight=0)), dev)
    yield "Multilingual MiniLM", _scored(trained("small", replace(recipe, bases=PRESETS["distilled"].bases)), dev)


def print_table(rows_of_table: Iterator[tuple[str, Array]], dev: Examples) -> None:
    columns = {f"{key['sample']}, {key['language']}": rows for key, rows in groups(dev) if key["genre"] == "all"}
    print(f"| Variant | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, probabilities in rows_of_table:
        scores = (measured(micro_f1, dev.labels[rows], probabilities[rows] >= 0.5) for rows in columns.values())
        print(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |", flush=True)


def main() -> None:
    from cogdebias.core.settings import load_settings
    from cogdebias.training.job import Job
    from cogdebias.training.labels import as_examples, read_labels

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--corpus", type=Path, action="append", default=[])
    parser.add_argument("--work", type=Path, required=True, help="where the variants are kept, so that a run resumes")
    parser.add_argument("--max-steps", type=int, help="shorten each fine-tuning")
    parser.add_argument("--rows", type=int, help="train on a random sample of this many rows")
    options = parser.parse_args()
    settings, recipe = load_settings(), Recipe(search_trials=0, max_steps=options.max_steps)
    train, roster = Job([options.labels], True, options.corpus, None, None).examples(recipe, settings)
    train = train[np.sort(np.random.default_rng(0).permutation(len(train))[: options.rows])]
    dev = as_examples(read_labels([options.labels]).measuring)

    def trained(name: str, changed: Recipe) -> Detector:
        if not (folder := options.work.resolve() / name).exists():
            fit(train, roster, changed, folder, settings.base_model)
        return Detector.load(folder, settings.base_model)

    print_table(variants(trained, dev, recipe), dev)


if __name__ == "__main__":
    main()
