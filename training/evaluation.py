"""Measure a detector as `bias_score` serves it, first stage included."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cogdebias.core.errors import CogDeBiasError
from cogdebias.core.progress import progress
from cogdebias.core.protocol import Versions
from cogdebias.core.settings import Settings
from cogdebias.core.taxonomy import CATEGORIES
from cogdebias.serving.detector.arrays import Array
from cogdebias.serving.manifest import model_folder
from cogdebias.training import metrics
from cogdebias.training.dataset import Examples
from cogdebias.udfs.client import Client, shared_client
from cogdebias.udfs.scores import fused_scores

Report = dict[str, Any]
_CHUNK = 1024
_RECALL = 0.7
_BINS = np.array([0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0001])


def _score(sentences: Examples, client: Client, settings: Settings) -> tuple[Versions, Array, Array, Array]:
    """The models' versions, the probabilities, the flags, and which sentences reached the encoder."""
    order = np.argsort([len(text.encode()) for text in sentences.text], kind="stable")
    probabilities, is_read = np.zeros(sentences.targets.shape), np.zeros(len(sentences), bool)
    flags = np.zeros(probabilities.shape, bool)
    with progress("Scoring sentences", len(sentences)) as advance:
        for chunk in np.split(order, range(_CHUNK, len(order), _CHUNK)):
            for index, row in zip(chunk, fused_scores(list(sentences.text[chunk]), client, settings), strict=True):
                if "error" in row:
                    raise CogDeBiasError(f"cannot score '{sentences.text[index][:60]}': {row['error']}")
                probabilities[index], is_read[index] = [row[name] for name in CATEGORIES], row["stage"] == "encoder"
                flags[index] = [name in row["labels"] for name in CATEGORIES]
            advance(len(chunk))
    return client.versions(), probabilities, flags, is_read


def _number(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 4)


def _estimate(metric: metrics.Metric, truth: Array, predicted: Array) -> Report:
    low, high = metrics.interval(metric, truth, predicted)
    return {"value": _number(metric(truth, predicted)), "low": _number(low), "high": _number(high)}


def _by_category(truth: Array, probabilities: Array, flags: Array) -> Report:
    found = (truth & flags).sum(0)
    return {
        name: {
            "labelled": int(truth[:, at].sum()),
            "flagged": int(flags[:, at].sum()),
            "precision": _number(found[at] / (flags[:, at].sum() or np.nan)),
            "recall": _number(found[at] / (truth[:, at].sum() or np.nan)),
            "f1": _estimate(metrics.micro_f1, truth[:, at], flags[:, at]),
            "auroc": _number(metrics.auroc(truth[:, at], probabilities[:, at])),
        }
        for at, name in enumerate(CATEGORIES)
    }


def _calibration(truth: Array, probabilities: Array) -> Report:
    bins = np.digitize(probabilities, _BINS)
    table = [
        {
            "count": int((bins == at).sum()),
            "predicted": _number(probabilities[bins == at].mean()),
            "observed": _number(truth[bins == at].mean()),
        }
        for at in np.unique(bins)
    ]
    return {
        "expected_labels": _number(probabilities.sum()),
        "labels": int(truth.sum()),
        "brier": _number(np.square(probabilities - truth).sum(1).mean()),
        "bins": table,
    }


def _group(sentences: Examples, probabilities: Array, flags: Array, is_read: Array) -> Report:
    truth = sentences.labels
    is_labelled = np.asarray(truth.any(1))
    return {
        "sentences": len(sentences),
        "labelled": int(is_labelled.sum()),
        **{name: _estimate(metric, truth, flags) for name, metric in metrics.METRICS.items()},
        "categories": _by_category(truth, probabilities, flags),
        "confusion": metrics.confusion(np.maximum(sentences.severities, truth), probabilities * flags).tolist(),
        "false_alarms": int(flags[~is_labelled].any(1).sum()),
        "found": int(flags[is_labelled].any(1).sum()),
        "false_alarms_at_70_percent_recall": metrics.false_alarms_at_recall(is_labelled, probabilities.max(1), _RECALL)
        if is_labelled.any()
        else None,
        "first_stage": {"passed": _number(is_read.mean()), "labelled_kept": int(is_read[is_labelled].sum())},
        "calibration": _calibration(truth, probabilities),
    }


def groups(sentences: Examples) -> Iterator[tuple[Report, Array]]:
    """Rows drawn by cue or classifier are rich in bias, and random ones show true rates, so they are never pooled."""
    sample = np.where(np.isin(sentences.stratum, ["cue", "mined"]), "enriched", sentences.stratum)
    for name, language in sorted(set(zip(sample, sentences.language, strict=True))):
        rows = (sample == name) & (sentences.language == language)
        genres = sorted(set(sentences.genre[rows]))
        yield {"sample": name, "language": language, "genre": "all"}, rows
        for genre in genres if len(genres) > 1 else []:
            yield {"sample": name, "language": language, "genre": genre}, rows & (sentences.genre == genre)


def _comparison(sentences: Examples, flags: Array, settings: Settings) -> Report:
    versions, _, other_flags, _ = _score(sentences, Client(settings), settings)
    right, other_right = ((each == sentences.labels).all(1) for each in (flags, other_flags))
    compared = []
    for key, rows in groups(sentences):
        ours, theirs, p_value = metrics.mcnemar(right[rows], other_right[rows])
        f1 = _number(metrics.weighted_f1(sentences.labels[rows], other_flags[rows]))
        compared.append(
            key
            | {
                "other_weighted_f1": f1,
                "only_this_right": ours,
                "only_other_right": theirs,
                "p_value": p_value,
            }
        )
    for group, q_value in zip(
        compared, metrics.benjamini_hochberg([each["p_value"] for each in compared]), strict=True
    ):
        group["q_value"] = q_value
    return {"model_version": versions.model_version, "groups": compared}


def evaluate(sentences: Examples, settings: Settings, against: str | None) -> tuple[Report, Array]:
    """The report, and the flags behind it."""
    versions, probabilities, flags, is_read = _score(sentences, shared_client(settings), settings)
    report: Report = {
        **versions._asdict(),
        "threshold": "calibrated" if settings.calibration else settings.threshold,
        "groups": [
            key | _group(sentences[rows], probabilities[rows], flags[rows], is_read[rows])
            for key, rows in groups(sentences)
        ],
    }
    if against:
        other = settings.model_copy(update={"model": model_folder(against), "server_url": None, "calibration": None})
        report["against"] = _comparison(sentences, flags, other)
    return report, flags
