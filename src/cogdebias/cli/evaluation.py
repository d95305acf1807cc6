"""Print an evaluation or a calibration."""

from collections.abc import Sequence
from typing import Any

from cogdebias.cli.output import write_table
from cogdebias.core.progress import note
from cogdebias.training.dataset import RUNNING
from cogdebias.training.fusion import Fit

_KEYS = ["sample", "language", "genre"]
_WHOLE_DOCUMENTS = [
    *("sentences", "labels", "expected_labels", "flags", "unjudged_flags"),
    *("precision", "recall", "micro_f1", "right_pattern", "evidence_overlaps"),
]
_OVERALL = ["weighted_f1", "macro_f1", "micro_f1", "sample_f1", "subset_accuracy", "hamming_loss"]


def _shown(value: Any, with_interval: bool = False) -> Any:
    if isinstance(value, dict):
        has_interval = with_interval and value["value"] is not None
        return _shown(value["value"]) + (f" ({value['low']:.2f}-{value['high']:.2f})" if has_interval else "")
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else value


def _table(title: str, names: list[str], rows: Sequence[dict[str, Any]], with_intervals: Sequence[str] = ()) -> None:
    print(f"\n{title}")
    cells = ([_shown(row[name], name in with_intervals) for name in _KEYS + names] for row in rows)
    write_table([name.replace("_", " ") for name in _KEYS + names], cells)


def print_evaluation(report: dict[str, Any]) -> None:
    groups = report["groups"]
    pooled = [group for group in groups if group["genre"] == "all"]
    llm = f" with the LLM {report['llm_version']}" if report["llm_version"] else ""
    print(f"Model {report['model_version']}{llm}, threshold {report['threshold']}. Intervals are 95%, by bootstrap.")
    if whole := [group | group["calibration"] for group in groups if group["sample"] == RUNNING]:
        title = "Whole documents, by kind. A flag on an unjudged sentence counts as wrong"
        _table(title, _WHOLE_DOCUMENTS, whole, ["precision", "micro_f1"])
    _table("Overall", ["sentences", "labelled", *_OVERALL], groups, ["weighted_f1"])
    _table(
        "By category",
        ["category", "labelled", "precision", "recall", "f1", "auroc"],
        [
            group | {"category": name} | each
            for group in pooled
            for name, each in group["categories"].items()
            if each["labelled"]
        ],
        ["f1"],
    )
    _table(
        "False alarms, first stage and calibration (only running text and random samples show true rates)",
        [
            "labelled",
            "found",
            "false_alarms",
            "false_alarms_at_70_percent_recall",
            "passed",
            "labelled_kept",
            "labels",
            "expected_labels",
        ],
        [group | group["first_stage"] | group["calibration"] for group in pooled],
    )
    if rewrites := report.get("rewrites"):
        names = [name for name in rewrites[0] if name not in _KEYS and any(row[name] is not None for row in rewrites)]
        _table("Rewrites, as shares of the flags (one with advice alone counts as a failure)", names, rewrites)
    if other := report.get("against"):
        names = ["other_weighted_f1", "only_this_right", "only_other_right", "p_value", "q_value"]
        _table(f"Against model {other['model_version']}, by McNemar's exact test", names, other["groups"])


def print_calibration(fits: list[Fit]) -> None:
    print("Weighted F1 by λ, each at its best threshold. It is measured on the rows that were fitted, so it flatters.")
    for fit in fits:
        name = " ".join(filter(None, [fit.rule.language, fit.rule.sector]))
        print(f"\n{name}: {fit.labelled:,} labelled sentences; λ {fit.rule.llm_weight}, threshold {fit.rule.threshold}")
        bars = ([f"{weight:.1f}", f"{at:.2f}", f"{f1:.3f}", "█" * round(30 * f1)] for weight, at, f1 in fit.curve)
        write_table(["λ", "threshold", "F1", ""], bars)
        if fit.fused_f1 < fit.ml_f1:
            note(
                f"warning: for {name} the LLM makes things worse: F1 is {fit.fused_f1:.3f} with the present settings, "
                f"and {fit.ml_f1:.3f} without the LLM"
            )
