"""One look for all plots, in colours that the colour-blind can tell apart (Okabe and Ito)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .lab import COARSE, FINE, ORCA, Setting

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"
BAND: dict[str, Any] = {"color": "#e3e3e3", "linewidth": 0}
MEASURED: dict[str, Any] = {"color": "black", "linestyle": "none", "markersize": 4}
LINES: dict[Setting, dict[str, Any]] = {
    FINE: {"label": "pedestrian, step 0.05 s", "color": BLUE, "marker": "o", "markersize": 4},
    COARSE: {"label": "pedestrian, step 0.1 s", "color": "#56b4e9", "marker": "+", "linewidth": 0},
    ORCA: {"label": "plain ORCA", "color": ORANGE, "marker": "x", "linestyle": ":"},
}


def panels(
    rows: int,
    columns: int,
    height: float,
    sharey: bool = False,
    height_ratios: Sequence[float] | None = None,
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(10, height), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, sharey=sharey, height_ratios=height_ratios)
    axes: list[Axes] = list(grid.flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def plot_curves(panel: Axes, points: list[tuple[float, dict[Setting, float]]]) -> None:
    for setting, line in LINES.items():
        known = [(x, values[setting]) for x, values in points if setting in values]
        if known:
            panel.plot(*zip(*known, strict=True), **line)
    panel.set_ylim(bottom=0)
    panel.legend(frameon=False, fontsize=8)


def save(figure: Figure, file: Path) -> None:
    figure.savefig(file, dpi=110, metadata={"Software": None})
