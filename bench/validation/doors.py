"""Flow through a door against its width."""

import numpy as np

from . import scenes
from .lab import ALL, FINE, MODEL, Lab, Setting, over_seeds, unfinished
from .report import NONE, Report, at_most, within_share
from .style import BAND, MEASURED, panels, plot_curves, save

SECTION = "doors"
FLOW_PER_METRE = 1.9
FINEST = Setting("pedestrian", 0.025)
SERIES = {"2006Kretz": "o", "2009Seyfried": "s", "2006EG": "^", "2009AO": "D"}


def plot(lab: Lab, flows: list[tuple[float, dict[Setting, float]]], report: Report) -> None:
    figure, (panel,) = panels(1, 1, 3.8)
    widths = np.array([0.4, 3.1])
    rule = FLOW_PER_METRE * widths
    panel.fill_between(widths, 0.8 * rule, 1.2 * rule, label="1.9 per metre ± 20%", **BAND)
    for name, marker in SERIES.items():
        points = np.loadtxt(lab.data / f"reference/bottleneck_flow_{name}.txt", usecols=(0, 1))
        points = points[points[:, 0] <= widths[1]]
        panel.plot(
            *points.T, marker=marker, fillstyle="none", label=f"measured: {name}", **MEASURED
        )
    panel.set(xlabel="width, m", ylabel="flow, 1/s")
    plot_curves(panel, flows)
    save(figure, report.folder / "doors.png")


def check(lab: Lab, report: Report) -> None:
    flows, spreads, queues, everything = [], [], [], []
    for width in lab.some((0.8, 1.0, 1.2, 1.6, 2.0, 2.5, 3.0), quick=(0.8, 3.0)):
        # A flow varies by 2% from seed to seed, so with few seeds chance would decide the spread.
        trials = lab.trials(scenes.door(width), (*ALL, FINEST), quick_seeds=40)
        flow = over_seeds(trials, "flow_per_s")
        target = within_share(FLOW_PER_METRE * width, 0.2)
        report.add(SECTION, f"Flow at {width} m, 1/s", target, flow)
        flows.append((width, flow))
        by_step = [flow[setting] for setting in (FINEST, *MODEL)]
        spreads.append(100 * (max(by_step) / min(by_step) - 1))
        queues.append(over_seeds(trials, "density_per_m2"))
        everything.append(trials)

    errors = {
        setting: max(100 * abs(flow[setting] / FLOW_PER_METRE / width - 1) for width, flow in flows)
        for setting in flows[0][1]
    }
    if not lab.quick:
        report.add(SECTION, "Greatest error of a flow, % (the aim)", at_most(10), errors, 1)
    name = "Greatest spread over steps of 0.025, 0.05 and 0.1 s, %"
    report.add(SECTION, name, at_most(5), {FINE: max(spreads)}, 1)
    densest = {setting: max(queue[setting] for queue in queues) for setting in queues[0]}
    report.add(SECTION, "Densest queue, 1/m²", at_most(8.5), densest)
    report.add(SECTION, "Runs that left somebody behind", NONE, unfinished(*everything), 0)
    plot(lab, flows, report)
