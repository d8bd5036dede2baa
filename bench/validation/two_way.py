"""The recorded two-way corridors, and doors and crossings that are used in two directions."""

import numpy as np
from matplotlib.axes import Axes

from . import scenes
from .lab import FINE, Lab, Trials, over_seeds, unfinished
from .looks import draw_plan
from .recordings import Recording
from .report import NONE, Report, at_least, within, within_share
from .scenes import Scene
from .style import BLUE, ORANGE, panels, save
from .tracks import Tracks, lane_share

# These are left out of the fit.
HELD_OUT = ("bo-360-090-090", "bot-360-120-120")
LANE_MARGIN = 0.15
# The width, the least flow, and the rates from each side.
DOORS = ((1.7, 1.9, (1.6, 2.5, 4)), (2.0, 2.4, (1.6, 2.5, 4)), (3.0, 3.6, (2.5, 3.5, 5)))


def turned(tracks: Tracks) -> Tracks:
    """The corridors run along y, and the measures of lanes expect them along x."""
    return Tracks(tracks.positions[..., ::-1], tracks.fps)


def compare(lab: Lab, report: Report, recording: Recording) -> Trials:
    def lanes(tracks: Tracks) -> dict[str, float]:
        return {"lanes": lane_share(turned(tracks), recording.window)}

    known, real = recording.known, lanes(recording.tracks)["lanes"]
    trials = lab.trials(recording.scene, observe=lanes, quick_seeds=5)
    least = at_least(round(real - LANE_MARGIN, 2))
    section = "two-way held out" if recording.name in HELD_OUT else "two-way fitted"
    for quantity, key, target in (
        ("flow, 1/s", "flow_per_s", within_share(known["flow_per_s"], 0.15)),
        ("density, 1/m²", "density_per_m2", within_share(known["density_classic"], 0.2)),
        ("speed, m/s", "speed_m_s", within(known["speed_m_s"], 0.15)),
        ("lanes", "lanes", least._replace(text=f"{least.text} (recorded: {real:.2f})")),
    ):
        report.add(section, f"{recording.name}: {quantity}", target, over_seeds(trials, key))
    return trials


def draw_streams(panel: Axes, tracks: Tracks) -> None:
    is_northbound = turned(tracks).walks_east()
    for stream, colour in ((is_northbound, BLUE), (np.logical_not(is_northbound), ORANGE)):
        paths = tracks.positions[:, stream].transpose(2, 0, 1)
        panel.plot(*paths, color=colour, linewidth=0.35, alpha=0.4)


def plot(lab: Lab, report: Report, recordings: list[Recording]) -> None:
    figure, axes = panels(2, len(recordings), 7.6)
    for column, recording in enumerate(recordings):
        trial = lab.trial(recording.scene, FINE, 1, lambda tracks: {"tracks": tracks})
        use = "held out" if recording.name in HELD_OUT else "fitted"
        versions = {
            f"{recording.name}\nrecorded": recording.tracks,
            f"simulated, {use}": trial["tracks"],
        }
        for panel, (title, tracks) in zip(
            axes[column :: len(recordings)], versions.items(), strict=True
        ):
            draw_streams(panel, tracks)
            draw_plan(panel, recording, (-2, 5.6, -8.2, 8.2))
            panel.set_title(title, fontsize=9)
    save(figure, report.folder / "two-way.png")


def check_levelling(
    lab: Lab, report: Report, name: str, each: str, least: float, cases: dict[float, Scene]
) -> None:
    """The cases are in order of rising demand."""
    flows = []
    for rate, scene in cases.items():
        flows.append(over_seeds(lab.trials(scene, quick_seeds=5), "window_flow_per_s"))
        figure = f"{name}, {rate} per s {each}: flow, 1/s"
        report.add("two-way doors", figure, at_least(least), flows[-1])
    kept = {
        setting: 100 * last / max(flow[setting] for flow in flows)
        for setting, last in flows[-1].items()
    }
    report.add("two-way doors", f"{name}: last flow over greatest, %", at_least(85), kept, 0)


def check(lab: Lab, report: Report) -> None:
    recordings = [
        Recording(file.parent) for file in sorted(lab.data.glob("two-way/*/reference.json"))
    ]
    everything = [compare(lab, report, recording) for recording in recordings]
    report.add(
        "two-way fitted",
        "Runs of all six that left somebody behind",
        NONE,
        unfinished(*everything),
        0,
    )
    plot(lab, report, recordings)
    for width, least, rates in DOORS:
        cases = {rate: scenes.two_way_door(width, rate) for rate in rates}
        check_levelling(lab, report, f"Door of {width} m", "from each side", least, cases)
    cases = {rate: scenes.crossing(rate) for rate in (2.5, 4)}
    check_levelling(lab, report, "Crossing", "in each corridor", 3.5, cases)
