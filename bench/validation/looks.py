"""How a crowd looks: lanes in counterflow, no jitter in a queue, no marching in rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection

from . import scenes
from .lab import ALL, FINE, ORCA, Lab, Setting, over_seeds
from .recordings import Recording
from .report import Report, Target, at_least, at_most
from .style import BLUE, GREY, ORANGE, panels, save
from .tracks import Tracks, abreast_share, jitter, lane_share

SECTION = "looks"
MARGIN = 0.15  # Of a share, beyond that in the recording.


def draw_plan(panel: Axes, recording: Recording, bounds: tuple[float, float, float, float]) -> None:
    for ring in shapely.get_rings(shapely.from_wkt(recording.plan)):
        panel.plot(*shapely.get_coordinates(ring).T, color="black", linewidth=1)
    panel.set(aspect="equal", xlim=bounds[:2], ylim=bounds[2:], xticks=[], yticks=[])
    panel.spines[:].set_visible(False)


def draw_paths(panel: Axes, tracks: Tracks) -> None:
    panel.plot(*tracks.positions.transpose(2, 0, 1), color=BLUE, linewidth=0.4, alpha=0.45)


def draw_people(panel: Axes, tracks: Tracks, time: float, radius: float) -> None:
    points = tracks.at(time)
    here = ~np.isnan(points[:, 0])
    colours = [BLUE if east else ORANGE for east in tracks.walks_east()[here]]
    size = 2 * radius
    panel.add_collection(
        EllipseCollection(
            size,
            size,
            0,
            units="xy",
            offsets=points[here],
            offset_transform=panel.transData,
            facecolors=colours,
            edgecolors=GREY,
            linewidths=0.3,
        )
    )


def plot(lab: Lab, report: Report) -> None:
    views = {
        "corner-300": (-3.2, 4.6, -3.2, 3.2),
        "bottleneck-300": (-2.9, 4.7, -4, 2),
        "corridor-bi-400": (-4.5, 4.5, -0.3, 4.4),
    }
    figure, axes = panels(len(views), 3, 7.4, height_ratios=(1.5, 1.5, 1))
    for row, (name, bounds) in enumerate(views.items()):
        recording = Recording(lab.data / "experiments" / name)
        versions = [("recorded", recording.tracks, scenes.RADIUS)]
        for setting, radius in ((FINE, scenes.RADIUS), (ORCA, 0.2)):
            trial = lab.trial(recording.scene, setting, 1, lambda tracks: {"tracks": tracks})
            versions.append((setting.model, trial["tracks"], radius))
        for panel, (label, tracks, radius) in zip(axes[3 * row :], versions, strict=False):
            if name == "corridor-bi-400":
                draw_people(panel, tracks, sum(recording.window) / 2, radius)
            else:
                draw_paths(panel, tracks)
            draw_plan(panel, recording, bounds)
            panel.set_title(f"{recording.name}: {label}", fontsize=10)
    save(figure, report.folder / "looks.png")


def compare(
    lab: Lab, name: str, measure: Callable[[Tracks, tuple[float, float]], float]
) -> tuple[float, dict[Setting, float]]:
    recording = Recording(lab.data / "experiments" / name)
    trials = lab.trials(recording.scene, ALL, lambda run: {"it": measure(run, recording.window)})
    return measure(recording.tracks, recording.window), over_seeds(trials, "it")


def check(lab: Lab, report: Report) -> None:
    def add(name: str, target: Target, real: float, values: dict[Setting, float]) -> None:
        text = f"{target.text} (recorded: {real:.2f})"
        report.add(SECTION, name, target._replace(text=text), values)

    real, values = compare(lab, "corridor-bi-400", lane_share)
    add("Lanes in bi-400", at_least(round(real - MARGIN, 2)), real, values)
    real, values = compare(lab, "bottleneck-050-run040", jitter)
    add("Jitter in bottleneck-050, m/s²", at_most(round(real, 2)), real, values)
    for name in ("uo-180-180-180", "uo-180-180-070"):
        real, values = compare(lab, f"corridor-{name}", partial(abreast_share, reach=3.5))
        add(f"Rows in {name}", at_most(round(real + MARGIN, 2)), real, values)
    plot(lab, report)
