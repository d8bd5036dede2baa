"""Paths, measurements, trajectories and pictures, against formulas and other programs."""

import csv
import json
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pedpy
import pytest
import shapely

import vrimmel
from vrimmel import InputError, PathPlanner, Scenario, Simulation

ROOM = shapely.box(0, 0, 10, 10).difference(shapely.box(4, 4, 6, 6))


def test_paths_have_the_lengths_of_their_geometry():
    starts = [(1, 5), (1, 1), (5, 5), (np.nan, 1)]
    paths = PathPlanner(ROOM).find(starts, [(9, 5), (9, 1), (9, 1), (9, 1)])
    assert paths.statuses.tolist() == ["found", "found", "outside", "invalid"]
    assert paths.lengths == pytest.approx([2 + 2 * np.hypot(3, 1), 8, np.nan, np.nan], nan_ok=True)
    assert [len(path) for path in paths] == [4, 2, 0, 0]
    assert paths[-3].tolist() == [[1, 1], [9, 1]]


def test_a_large_batch_keeps_its_order_and_its_distance_from_walls():
    starts = np.random.default_rng(1).uniform((0.5, 0.5), (3, 9.5), (20_000, 2))
    paths = PathPlanner(ROOM, radius=0.3).find(starts, (9, 5))
    assert paths.points[paths.offsets[:-1]] == pytest.approx(starts, abs=1e-4)
    lines = [shapely.LineString(paths[i]) for i in range(0, len(paths), 100)]
    assert shapely.distance(lines, ROOM.boundary).min() > 0.28


def test_a_planner_takes_settings_and_a_scenarios_regions():
    coarse = PathPlanner(ROOM, "grid-astar", cell=1, neighbours=4).find((0.5, 0.5), (3.5, 2.5))
    assert coarse.lengths == pytest.approx([5])
    scenario = Scenario(ROOM)
    scenario.add_group("staff", count=0)
    scenario.add("region", area=shapely.box(2, 0, 3, 10), open_to="staff")
    for group, status in [("staff", "found"), ("", "unreachable")]:
        assert PathPlanner(scenario, group=group).find((1, 1), (9, 1)).statuses[0] == status
    with pytest.raises(InputError, match=r'^planner.name = "jsp" is not known'):
        PathPlanner(ROOM, "jsp")


def test_pedpy_takes_a_trajectory_and_counts_the_same_crossings(command, doorway):
    # PedPy counts a person once, so nobody may come in and push others back over the line.
    Simulation(vrimmel.Scenario.load(doorway, {"group.2.goal": [8, 5]})).run("run.sqlite")
    command("run", doorway, "--set", "group.2.goal=[8, 5]", "-o", "command.sqlite")
    ours = vrimmel.load_trajectory("run.sqlite").to_pedpy()
    theirs = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=Path("command.sqlite"))
    columns = ["id", "frame", "x", "y"]
    assert ours.data[columns].equals(theirs.data[columns])

    door = shapely.LineString([(6.1, 2.5), (6.1, 3.5)])
    measures = vrimmel.measure("run.sqlite", line=door)
    _, crossings = pedpy.compute_n_t(traj_data=ours, measurement_line=pedpy.MeasurementLine(door))
    assert measures["crossings"] == len(crossings) == 40
    printed = command("measure", "run.sqlite", "--line", door.wkt, "--json").stdout
    assert measures == json.loads(printed)
    with pytest.warns(vrimmel.VrimmelWarning, match="nobody crosses"):
        vrimmel.measure("run.sqlite", line="LINESTRING (50 0, 50 1)")


@pytest.mark.parametrize("name", ["run.txt", "run.sqlite", "run.h5"])
def test_a_recording_holds_what_each_step_showed(corridor, name):
    simulation = Simulation(corridor)
    simulation.step(10)
    seen = []
    with simulation.record(name, fps=20):
        for turn in range(12):
            if turn % 4 == 0:
                simulation.add_agents([(2, 1 + turn / 4)], "east")
            seen.append(simulation.positions)
            simulation.step()
        seen.append(simulation.positions)
    trajectory = vrimmel.load_trajectory(name)
    assert trajectory.positions == pytest.approx(np.vstack(seen), abs=1e-9)
    assert (trajectory.frames[0], trajectory.frames[-1], trajectory.fps) == (10, 22, 20)
    assert shapely.from_wkt(trajectory.plan_wkt).area == 80
    if name.endswith(".txt"):
        assert len(pedpy.load_trajectory(trajectory_file=Path(name)).data) == len(trajectory.ids)


def test_a_runs_figures_are_those_of_the_command_line(command, doorway):
    simulation = Simulation(doorway, measure=True)
    simulation.run()
    simulation.write_measures("ours")
    command("run", doorway, "--measures", "theirs")
    assert Path("ours/people.csv").read_text() == Path("theirs/people.csv").read_text()
    with Path("theirs/figures.csv").open() as file:
        rows = list(csv.DictReader(file))
    for figure, row in zip(simulation.figures(), rows, strict=True):
        assert figure.value == (pytest.approx(float(row["value"]), 1e-4) if row["value"] else None)


def dots_in(svg, layer):
    groups = [g for g in ET.fromstring(svg).findall("{*}g") if g.get("id").startswith(layer)]
    moves = [move for g in groups for move in re.findall(r"M([\d.]+) ([\d.]+)", g[0].get("d"))]
    return np.array(moves, dtype=float)


def test_a_notebook_shows_people_where_they_are_and_doors_that_are_closed(corridor):
    simulation = Simulation(corridor)
    simulation.add_agents([(2, 1), (12, 3)])
    assert len(dots_in(simulation._repr_svg_(), "closed-doors")) == 0
    simulation.close_doors("gate")
    svg = simulation._repr_svg_()
    first, second = dots_in(svg, "group")
    scale = 1000 / 20.4
    assert second - first == pytest.approx([10 * scale, -2 * scale], abs=0.01)
    assert dots_in(svg, "closed-doors")[0, 0] - first[0] == pytest.approx(8 * scale, abs=0.01)
