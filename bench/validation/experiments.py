"""Each recorded experiment, with its people entering where and when they did."""

from dataclasses import replace

from .lab import ALL, MODEL, Lab, Setting, Trials, over_seeds, unfinished
from .recordings import Recording
from .report import NONE, Report, Target, within, within_share
from .style import BAND, LINES, panels, save
from .tracks import Tracks

SECTION = "experiments"
PLOTTED = ("flow, 1/s", "density, 1/m²", "speed, m/s", "travel time, s")
SECONDS = (5, 10, 30, 100, 300)
Comparison = dict[str, tuple[Target, dict[Setting, float]]]


def compare(lab: Lab, recording: Recording) -> tuple[Trials, Comparison]:
    known, people = recording.known, recording.people

    def travel(tracks: Tracks) -> dict[str, float]:
        # From the recorded time of entry, so that a wait for a free spot counts.
        return {"travel_s": tracks.leaving_times().mean() - people["t_start"].mean()}

    # Several targets are closer than the scatter of three seeds, so a quick run takes all ten too.
    trials = replace(lab, quick=False).trials(recording.scene, MODEL if lab.quick else ALL, travel)
    targets = {
        "flow_per_s": within_share(known["flow_per_s"], 0.15),
        "density_per_m2": within_share(known["density_classic"], 0.2),
        "speed_m_s": within(known["speed_m_s"], 0.15),
        "travel_s": within_share((people["t_end"] - people["t_start"]).mean(), 0.25),
        "last_crossing_s": within_share(known["t_last_s"], 0.15),
    }
    named = zip((*PLOTTED, "last crossing, s"), targets.items(), strict=True)
    return trials, {name: (target, over_seeds(trials, key)) for name, (key, target) in named}


def plot(comparisons: dict[str, Comparison], report: Report) -> None:
    figure, axes = panels(1, len(PLOTTED), 4, sharey=True)
    for panel, quantity in zip(axes, PLOTTED, strict=True):
        for row, comparison in enumerate(comparisons.values()):
            target, values = comparison[quantity]
            panel.barh(row, target.high - target.low, 0.7, target.low, label="tolerance", **BAND)
            middle = (target.low + target.high) / 2
            panel.plot(middle, row, "k|", markersize=13, label="measured")
            for setting, value in values.items():
                panel.plot(value, row, **LINES[setting])[0].set_linestyle("none")
        panel.set(xlabel=quantity, xlim=(0, None))
    axes[-1].set(xlim=(4, 300), xscale="log")
    axes[-1].set_xticks(SECONDS, map(str, SECONDS))
    axes[0].set_yticks(range(len(comparisons)), list(comparisons))
    axes[0].invert_yaxis()
    handles, labels = axes[0].get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=5, frameon=False)
    save(figure, report.folder / "experiments.png")


def check(lab: Lab, report: Report) -> None:
    comparisons, everything = {}, []
    for file in sorted(lab.data.glob("experiments/*/reference.json")):
        recording = Recording(file.parent)
        trials, comparisons[recording.name] = compare(lab, recording)
        everything.append(trials)
        for quantity, (target, values) in comparisons[recording.name].items():
            report.add(SECTION, f"{recording.name}: {quantity}", target, values)
    report.add(SECTION, "Runs that left somebody behind", NONE, unfinished(*everything), 0)
    plot(comparisons, report)
