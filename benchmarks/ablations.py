"""Baselines and ablations of the detector: weighted F1 on the rows that a label folder marks for measuring.

    python benchmarks/ablations.py LABELS --corpus PATH --work DIR [--rows N] [--max-steps N]

Every variant is the `default` preset with one change, and no search over the trees' settings.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from cogdebias.core.taxonomy import CATEGORIES, LANGUAGES
from cogdebias.core.text.script import canonical
from cogdebias.serving.detector.arrays import Array, sigmoid
from cogdebias.serving.detector.model import Detector
from cogdebias.training.dataset import Examples
from cogdebias.training.fit import fit
from cogdebias.training.metrics import weighted_f1
from cogdebias.training.recipe import Recipe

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
        probabilities[rows] = detector.score(list(sentences.text[rows]), language).probabilities
    return probabilities


def variants(
    train: Examples, dev: Examples, recipe: Recipe, work: Path, base: str | None
) -> Iterator[tuple[str, Array]]:
    def trained(name: str, rows: Examples, changed: Recipe, start: Path | None = None) -> Detector:
        if not (work / name).exists():
            fit(rows, changed, work / name, base, start)
        return Detector.load(work / name, base)

    yield "Cue words", np.array([[bool(re.search(_CUES[c], canonical(text))) for c in CATEGORIES] for text in dev.text])
    default = trained("default", train, recipe)
    yield "TF-IDF alone", sigmoid(default.ngram_logits(default.tokenize(list(dev.text)))[:, :-1])
    yield "`default` preset", _scored(default, dev)
    yield "Frozen encoder", _scored(trained("frozen", train, replace(recipe, max_steps=0)), dev)
    yield "No contrastive loss", _scored(trained("bce", train, replace(recipe, contrastive_weight=0)), dev)
    yield "English-only training", _scored(trained("english", train[train.language == "en"], recipe), dev)
    for group in recipe.features:
        others = replace(recipe, max_steps=0, features=tuple(name for name in recipe.features if name != group))
        yield f"Trees without `{group}`", _scored(trained(f"no-{group}", train, others, work / "default"), dev)


def print_table(train: Examples, dev: Examples, recipe: Recipe, work: Path, base: str | None) -> None:
    dev = dev[dev.stratum != "random"]
    is_real = np.isin(dev.stratum, ["cue", "mined"])
    columns = {
        f"{language}, {kind}": rows & (dev.language == language)
        for kind, rows in (("real", is_real), ("invented", ~is_real))
        for language in LANGUAGES
    }
    print(f"| Variant | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, probabilities in variants(train, dev, recipe, work, base):
        scores = (f"{weighted_f1(dev.labels[rows], probabilities[rows] >= 0.5):.3f}" for rows in columns.values())
        print(f"| {name} | {' | '.join(scores)} |", flush=True)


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
    train = Job([options.labels], True, options.corpus, None, None).examples(recipe, settings)
    train = train[np.sort(np.random.default_rng(0).permutation(len(train))[: options.rows])]
    dev = as_examples(read_labels([options.labels]).measuring)
    print_table(train, dev, recipe, options.work.resolve(), settings.base_model)


if __name__ == "__main__":
    main()
