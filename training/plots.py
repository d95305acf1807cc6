"""Plots of an evaluation."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cogdebias.core.taxonomy import CATEGORIES

Group = dict[str, Any]


def _f1(axes: Axes, group: Group) -> None:
    for at, category in enumerate(group["categories"].values()):
        if (f1 := category["f1"])["value"] is not None:
            axes.barh(at, f1["value"], color="tab:blue")
            axes.hlines(at, f1["low"], f1["high"], color="black")
    axes.set_yticks(
        range(len(CATEGORIES)), [f"{name} ({each['labelled']})" for name, each in group["categories"].items()]
    )
    axes.set(xlim=(0, 1), ylim=(len(CATEGORIES) - 0.5, -0.5), xlabel="F1, with its 95% interval")


def _calibration(axes: Axes, group: Group) -> None:
    bins = group["calibration"]["bins"]
    axes.plot([0, 1], [0, 1], color="grey", linewidth=0.5)
    axes.plot([each["predicted"] for each in bins], [each["observed"] for each in bins], marker="o")
    axes.set(xlabel="Predicted probability", ylabel="Share labelled")


def _confusion(axes: Axes, group: Group) -> None:
    counts, names = np.array(group["confusion"]), [*CATEGORIES, "none"]
    axes.imshow(counts / np.maximum(counts.sum(1, keepdims=True), 1), cmap="Blues", vmax=1.6)
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count), ha="center", va="center", fontsize=8)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Predicted", ylabel="Labelled")


def draw(report: dict[str, Any], folder: Path) -> None:
    groups = [group for group in report["groups"] if group["genre"] == "all"]
    for name, panel in {"f1": _f1, "calibration": _calibration, "confusion": _confusion}.items():
        rows = -(-len(groups) // 2)
        figure = Figure(figsize=(10, 4 * rows), layout="constrained")
        for place, group in enumerate(groups, 1):
            axes = figure.add_subplot(rows, 2, place)
            axes.set_title(
                f"{group['sample']}, {group['language']} ({group['sentences']:,} sentences)", parse_math=False
            )
            panel(axes, group)
        figure.savefig(folder / f"{name}.png", dpi=90)
