"""Parties start together, walk abreast or in file, take one way, and wait for each other."""

import numpy as np
import pytest
from shapely import LineString, box, union_all
from tracks import watch

from vrimmel import InputError, Scenario, Simulation


def street(width, **group):
    scenario = Scenario(box(0, 0, 80, width))
    scenario.add_exit("east", box(79, 0, 80, width))
    scenario.add_group("walkers", area=box(0, 0, 4, width), goal="east", **group)
    return scenario


def pairs_of(run, start=15, end=75):
    """The offsets between the two of each pair, while both are within these x."""
    first, second = run.at[:, ::2], run.at[:, 1::2]
    counts = (np.minimum(first, second)[..., 0] > start) & (np.maximum(first, second)[..., 0] < end)
    return (second - first)[counts]


def mean_speed(run):
    speeds = np.linalg.norm(run.velocities, axis=2)
    return np.mean(np.nanmean(np.where(run.inside(15, -99, 75, 99)[1:], speeds, np.nan), axis=0))


def abreast_share(offsets):
    return np.mean(np.abs(offsets[:, 1]) > np.abs(offsets[:, 0]))


@pytest.mark.parametrize(("width", "rate"), [(6, 0.6), (12, 3)])
def test_pairs_walk_abreast_and_a_little_slower_in_the_open(width, rate):
    crowd = {"count": 400, "source": {"rate": rate}}
    pairs = watch(street(width, party_size=2, **crowd), 900)
    offsets = pairs_of(pairs)
    assert 0.6 <= np.linalg.norm(offsets, axis=1).mean() <= 0.9
    assert abreast_share(offsets) >= 0.8
    assert 0.85 <= mean_speed(pairs) / mean_speed(watch(street(width, **crowd), 900)) <= 0.95


def test_pairs_go_in_file_where_it_is_narrow():
    offsets = pairs_of(watch(street(0.9, count=20, source={"rate": 0.2}, party_size=2), 300))
    assert abreast_share(offsets) < 0.2
    assert np.linalg.norm(offsets, axis=1).max() < 2


@pytest.mark.parametrize("start", [{}, {"source": {"rate": 2, "arrivals": "random"}}])
def test_members_start_side_by_side_at_the_same_time(start):
    wait = {"distribution": "uniform", "min": 0, "max": 30}
    run = watch(street(20, count=60, party_size=3, pre_movement=wait, **start), 200, fps=5)
    entered = run.entry_times.reshape(-1, 3)
    assert np.ptp(entered, axis=1).max() < 2
    places = run.at[run.present.argmax(axis=0), np.arange(60)]
    assert np.linalg.norm(np.ptp(places.reshape(-1, 3, 2), axis=1), axis=1).max() < 2.5
    set_out = (run.at[..., 0] > places[:, 0] + 2).argmax(axis=0).reshape(-1, 3) / run.fps
    assert np.ptp(set_out[:, 0]) > 15
    assert np.ptp(set_out, axis=1).max() < 5


def test_the_shares_are_those_of_the_parties():
    scenario = Scenario(box(0, 0, 900, 900))
    speed = {"distribution": "uniform", "min": 1, "max": 2}
    scenario.add_group("all", count=3400, direction=[1, 0], speed=speed, party_size=[50, 35, 0, 15])
    gaps = np.linalg.norm(np.diff(Simulation(scenario).positions, axis=0), axis=1)
    sizes = np.diff(np.flatnonzero(np.r_[True, gaps > 2, True]))
    assert np.bincount(sizes, minlength=5)[1:] / len(sizes) == pytest.approx(
        [0.5, 0.35, 0, 0.15], abs=0.04
    )


@pytest.mark.parametrize("exit_choice", ["nearest", "quickest"])
def test_a_party_takes_one_door_and_one_exit(exit_choice):
    doors = [box(14, 2, 17, 3.2), box(14, 8.8, 17, 10)]
    scenario = Scenario(union_all([box(0, 0, 15, 12), box(15.3, 0, 30, 12), *doors]))
    scenario.add_exit("south", box(29, 0, 30, 2))
    scenario.add_exit("north", box(29, 10, 30, 12))
    exits = {"goal": ["south", "north"], "exit_choice": exit_choice}
    scenario.add_group("all", count=180, area=box(0, 0, 12, 12), party_size=3, **exits)
    run = watch(scenario, 200)
    assert run.simulation.finished
    for times in (run.crossing_times(15.15), run.leaving_times):
        is_north = run.at[(times * run.fps).astype(int), np.arange(180), 1].reshape(-1, 3) > 6
        assert 0.2 < is_north.mean() < 0.8
        assert (is_north.all(axis=1) | ~is_north.any(axis=1)).mean() >= 0.95


def test_those_who_are_served_first_wait_for_the_others():
    scenario = street(8, count=4, party_size=4, journey=["desk"])
    scenario.add("queue", name="desk", line=LineString([(14, 4), (9, 4)]), service=15)
    run = watch(scenario, 300)
    assert run.leaving_times.min() > 60 + 40
    assert np.ptp(run.leaving_times) < 4


def test_a_member_with_a_new_goal_leaves_its_party():
    simulation = Simulation(street(8, count=2, party_size=2, speed=1.3))
    simulation.step(100)
    simulation.set_goals([2], (1, 1))
    simulation.step(1400)
    assert list(simulation.ids) == [2]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"party_size": 0}, "1 to 12"),
        ({"party_size": 2.5}, "whole number"),
        ({"party_size": []}, "shares of the parties"),
        ({"party_size": [0, 0]}, "every share in party_size is 0"),
        ({"party_size": [1, -1]}, "a share in party_size"),
        ({"party_size": [1] * 13}, "at most 12"),
        ({"party_size": 2, "behaviours": ["wander"]}, "steer the members of a party apart"),
    ],
)
def test_bad_sizes_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Simulation(street(8, count=4, **keys))


def test_given_starts_of_a_party_must_share_their_goal():
    scenario = Scenario(box(0, 0, 20, 20))
    starts = np.array([(1, 1), (2, 1)])
    scenario.add_group("two", starts=starts, goal=starts + 9, party_size=2)
    with pytest.raises(InputError, match="another goal or time"):
        Simulation(scenario)
