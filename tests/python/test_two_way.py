"""Doors and crossings that are used in two directions, one-way doors, and doors with a priority."""

import numpy as np
import pytest
from shapely import LineString, box, union_all
from tracks import watch

from vrimmel import InputError, Scenario, Simulation, VrimmelWarning


def two_rooms(*doorways):
    """Each doorway is the range of y of an opening in the wall at x = 15."""
    openings = [box(14, low, 16, high) for low, high in doorways]
    scenario = Scenario(union_all([box(0, 0, 15, 12), box(15.3, 0, 30, 12), *openings]))
    scenario.add_exit("west", box(0, 0, 1, 12))
    scenario.add_exit("east", box(29, 0, 30, 12))
    return scenario


def add_both_ways(scenario, **crowd):
    scenario.add_group("eastbound", area=box(2, 1, 6, 11), goal="east", **crowd)
    scenario.add_group("westbound", area=box(24, 1, 28, 11), goal="west", **crowd)


def northward(low, high):
    """West is on the left of this line."""
    return LineString([(15.15, low), (15.15, high)])


def flow_in(times, start, end):
    return np.sum((start <= times) & (times < end)) / (end - start)


@pytest.mark.long
@pytest.mark.parametrize(("width", "least"), [(0.9, 0.9), (1.7, 1.9), (2, 2.4), (3, 3.6)])
def test_the_flow_of_a_two_way_door_levels_off(width, least):
    flows = []
    for demand in (1.0, 1.4):
        scenario = two_rooms((5, 5 + width))
        add_both_ways(scenario, source={"rate": demand * width, "end": 150, "arrivals": "random"})
        times = watch(scenario, 150).crossing_times(15.15)
        flows.append(flow_in(times, 75, 150))
        for one_way in np.array_split(times, 2):
            assert flow_in(one_way, 75, 150) > 0.2 * least
    assert min(flows) >= least
    assert max(flows) <= 2.5 * width


@pytest.mark.long
def test_opposing_queues_that_fill_their_rooms_do_not_crush():
    scenario = two_rooms((4.5, 7.5))
    add_both_ways(scenario, source={"rate": 5, "end": 200, "arrivals": "random"})
    scenario.set("measure", {})
    scenario.set("simulation.time_limit", 200)
    simulation = Simulation(scenario)
    simulation.run()
    assert {one.measure: one.value for one in simulation.figures()}["peak_density_per_m2"] < 9


@pytest.mark.long
@pytest.mark.parametrize("rate", [2.5, 4])
def test_the_flow_of_a_crossing_levels_off(reference_data, rate):
    file = reference_data.parent / "cases/walking/crossing.toml"
    scenario = Scenario.load(file, {f"group.{name}.source.rate": rate for name in "ew"})
    run = watch(scenario, 201)
    assert flow_in(run.leaving_times, 100, 200) >= 3.5


@pytest.mark.parametrize("model", ["pedestrian", "orca"])
@pytest.mark.parametrize("direction", ["left_to_right", "right_to_left"])
def test_routes_respect_one_way_doors(model, direction):
    scenario = two_rooms((1, 2.5), (9.5, 11))
    scenario.add_door("south", northward(1, 2.5), one_way=direction)
    scenario.add_door("north", LineString(northward(9.5, 11).coords[::-1]), one_way=direction)
    add_both_ways(scenario, count=60)
    run = watch(scenario, 300, fps=20, model=model)
    assert run.simulation.finished
    steps = np.diff(np.sign(run.at[..., 0] - 15.15), axis=0)
    is_south = run.at[1:, :, 1] < 6
    eastward = 1 if direction == "left_to_right" else -1
    assert (steps[is_south & (np.abs(steps) > 0)] * eastward > 0).all()
    assert (steps[~is_south & (np.abs(steps) > 0)] * eastward < 0).all()
    assert np.sum(np.abs(steps) > 0) >= 120


def test_nobody_is_steered_backward_through_a_one_way_door():
    scenario = two_rooms((5, 7))
    scenario.add_door("gate", northward(5, 7), one_way="left_to_right")
    scenario.add_group("against", count=30, area=box(16, 5, 24, 7), direction=[-1, 0])
    assert watch(scenario, 30).at[..., 0].min() > 15.15


def test_a_goal_behind_a_one_way_door_is_reported():
    scenario = two_rooms((5, 7))
    scenario.add_door("gate", northward(5, 7), one_way="left_to_right")
    scenario.add_group("against", count=5, area=box(20, 1, 24, 11), goal=(5, 5))
    with pytest.warns(VrimmelWarning, match="5 people are shut in"):
        Simulation(scenario)


@pytest.mark.parametrize("width", [0.9, 1.4])
@pytest.mark.parametrize("opens_at", [0, 15])
def test_those_who_alight_go_before_those_who_board(width, opens_at):
    scenario = two_rooms((5, 5 + width))
    timetable = {"opens_at": opens_at} if opens_at else {}
    scenario.add_door("train", northward(5, 5 + width), priority="left_to_right", **timetable)
    scenario.add_group("alighting", count=30, area=box(12, 3, 15, 8), goal="east")
    scenario.add_group("boarding", count=40, area=box(16.5, 2, 21, 9), goal="west")
    run = watch(scenario, 200, fps=10)
    assert run.simulation.finished
    alighted, boarded = np.split(run.crossing_times(15.15), [30])
    assert alighted.max() < boarded.min() < alighted.max() + 6
    assert alighted.max() - opens_at < 30 / (0.8 * width)


@pytest.mark.parametrize("width", [0.8, 1.0])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_those_who_wait_for_a_full_room_let_its_occupants_out(width, seed):
    doorway = (7.8 - width, 7.8)
    rooms = [box(0, 0, 10, 8), box(10.2, 0, 16, 8), box(9, doorway[0], 11, doorway[1])]
    scenario = Scenario(union_all(rooms), seed=seed)
    scenario.add_exit("out", box(0, 0, 1, 8))
    scenario.add_door("door", LineString([(10.1, y) for y in doorway]), priority="right_to_left")
    scenario.add("waiting_area", name="room", area=box(11, 0, 16, 8), capacity=3, duration=8)
    scenario.add_group(count=60, area=box(2, 0, 9, 8), journey=["room"], goal="out")
    assert watch(scenario, 450).simulation.finished


@pytest.mark.parametrize("ends", [[(10, 0), (10, 4)], [(10, 4), (10, 0)]])
def test_somebody_on_the_line_of_a_capped_door_does_not_wait_for_another_turn(ends):
    scenario = Scenario(box(0, 0, 20, 4))
    scenario.add_exit("out", box(19, 0, 20, 4))
    scenario.add("door", name="gate", line=LineString(ends), max_flow=0.1)
    simulation = Simulation(scenario)
    simulation.add_agents([(9, 1)], "out")
    simulation.step(30)
    simulation.add_agents([(10, 3), (9.5, 2)], "out")
    simulation.step(40)
    assert sorted(simulation.positions[:, 0] > 11) == [False, True, True]


def test_a_one_way_door_takes_no_priority():
    scenario = two_rooms((5, 7))
    scenario.add_door("gate", northward(5, 7), one_way="left_to_right", priority="left_to_right")
    with pytest.raises(InputError, match='"priority" has no use beside "one_way"'):
        Simulation(scenario)
