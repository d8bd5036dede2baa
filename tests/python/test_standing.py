"""Agents that wait, have not started or have arrived, and the large bodies that pass among them."""

import numpy as np
import pytest
from shapely import LineString, box, union_all
from tracks import watch

from vrimmel import InputError, Scenario, Simulation

PEAK = ("map", "", "peak_density_per_m2")


@pytest.fixture
def case(reference_data):
    folder = reference_data.parent / "cases/walking"
    return lambda name, overrides=None: Scenario.load(folder / f"{name}.toml", overrides or {})


def hall(length=30, width=10):
    scenario = Scenario(box(0, 0, length, width))
    scenario.add_exit("out", box(length - 1, 0, length, width))
    return scenario


def farthest_moved(run, who, until):
    return np.linalg.norm(run.between(0, until)[:, who] - run.at[0, who], axis=2).max()


def test_a_queue_at_a_door_is_as_dense_as_recorded(case):
    run = watch(case("door-queue"), 110)
    assert 5 <= run.inside(17, 8.5, 20, 11.5)[60:200].sum(axis=1).mean() / 9 <= 6
    assert run.figure(*PEAK) <= 8.5


def test_those_who_overflow_a_row_of_queues_wait_calmly(case):
    run = watch(case("counters-crush"), 400)
    assert run.simulation.finished
    assert run.figure(*PEAK) <= 6
    assert run.figure("map", "", "congested_area_m2") == 0


@pytest.mark.parametrize(("side", "capacity"), [(3, None), (2, 5), (5, 40)])
def test_a_full_area_keeps_the_rest_waiting_outside(side, capacity):
    scenario = hall()
    bounds = (12, 3, 12 + side, 3 + side)
    limit = {"capacity": capacity} if capacity else {}
    scenario.add("waiting_area", name="stall", area=box(*bounds), duration=20, **limit)
    scenario.add_group("all", count=100, area=box(0, 0, 8, 10), journey=["stall"], goal="out")
    run = watch(scenario, 900)
    assert run.simulation.finished
    inside = run.inside(*bounds)
    most = capacity or 3.5 * side**2
    # Those who are leaving may still be inside when the next enters.
    assert 0.9 * most <= inside.sum(axis=1).max() <= 1.15 * most + 3
    assert run.inside(11.9, 2.9, 12.1 + side, 3.1 + side).sum(axis=0).min() / run.fps >= 19
    assert run.figure(*PEAK) <= 6


@pytest.mark.parametrize("free_places", [0, 1])
def test_sleepers_in_neighbouring_areas_count_toward_their_own_capacities(free_places):
    scenario = hall(60, 40)
    strips = [(2 + 9 * i, 10, 11 + 9 * i, 40) for i in range(5)]
    for i, (left, *_) in enumerate(strips):
        scenario.add_group(starts=[(left + 4, 1)], pre_movement=90, journey=[f"{i}"], goal="out")
    for i, strip in enumerate(strips):
        area, count = box(*strip), 100 + 7 * i
        scenario.add(
            "waiting_area", name=f"{i}", area=area, duration=500, capacity=count + free_places
        )
        scenario.add_group(count=count, area=area, journey=[f"{i}"], goal="out")
    run = watch(scenario, 130)
    assert [run.inside(*strip)[-1, i] for i, strip in enumerate(strips)] == [free_places == 1] * 5


def test_bystanders_part_and_come_to_rest_after_a_crowd_has_passed():
    scenario = Scenario(box(0, 0, 30, 6), time_step=0.1, seed=10)
    scenario.add_exit("out", box(29, 0, 30, 6))
    scenario.add_group(count=100, area=box(0, 0, 8, 6), goal="out")
    scenario.add_group(count=96, area=box(10, 0, 18, 6))
    simulation = Simulation(scenario)
    simulation.step(1000)
    at = simulation.positions
    assert np.linalg.norm(at[:, None] - at, axis=2)[np.triu_indices(96, 1)].min() > 0.299
    assert np.abs(simulation.velocities).max() < 0.01


def test_those_who_wait_are_not_pressed_against_the_walls():
    scenario = Scenario(box(0, 0, 20, 4))
    scenario.add_exit("out", box(0, 0, 1, 4))
    scenario.add("waiting_area", name="bay", area=box(14, 0, 20, 4), until=200)
    scenario.add_group(count=70, area=box(2, 0, 13, 4), journey=["bay"], goal="out")
    simulation = Simulation(scenario)
    simulation.step(2000)
    assert (np.abs(simulation.positions[:, 1] - 2) > 1.83).sum() <= 2


def test_a_capacity_of_nobody_is_refused():
    scenario = hall()
    scenario.add("waiting_area", name="stall", area=box(1, 1, 3, 3), duration=1, capacity=0)
    with pytest.raises(InputError, match="capacity"):
        Simulation(scenario)


@pytest.mark.long
@pytest.mark.parametrize(
    ("toward", "seed"), [(None, 2), (None, 6), (None, 8), (LineString([(80, 0), (80, 40)]), 1)]
)
def test_a_crowd_fills_its_area_evenly_or_toward_a_stage(case, toward, seed):
    scenario = case("stage-crowd", {"waiting_area.front.toward": toward.wkt} if toward else {})
    run = watch(scenario, 600, fps=0.5, seed=seed)
    front, middle, back = (run.inside(x, 0, x + 5, 40)[-1].sum() / 200 for x in (75, 65, 55))
    if toward:
        assert 4 <= front <= 5
        assert front > middle > back
    else:
        assert 2.4 < min(front, middle, back) <= max(front, middle, back) < 3.6
    assert run.figure(*PEAK) <= 6
    assert np.linalg.norm(run.velocities[-10:], axis=2).mean() < 0.005


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_those_who_join_a_waiting_crowd_keep_to_their_side_of_the_hall(seed):
    scenario = hall(32, 24)
    scenario.add("waiting_area", name="floor", area=box(20, 0, 26, 24), until=300)
    arrivals = {"rate": 5, "end": 85}
    scenario.add_group(
        "fans", area=box(1, 1, 5, 23), source=arrivals, journey=["floor"], goal="out"
    )
    run = watch(scenario, 150, fps=1, seed=seed)
    first = run.at[run.present.argmax(axis=0), np.arange(run.at.shape[1])]
    # Random points would be a third of the hall's width aside, on average.
    assert np.abs(run.at[-1, :, 1] - first[:, 1]).mean() < 3
    assert run.figure(*PEAK) <= 5.5


def test_those_who_have_not_started_keep_their_places(case):
    run = watch(case("pre-movement-room"), 290)
    assert farthest_moved(run, slice(100), 290) <= 0.5
    assert run.leaving_times[100:].max() < 150


@pytest.mark.parametrize(
    ("width", "seated", "seconds"), [(0.45, 11, 60), (0.36, 6, 60), (0.7, 20, 75)]
)
def test_early_ones_squeeze_past_a_row_of_seats(width, seated, seconds):
    end = 2.5 + seated / 2
    scenario = Scenario(union_all([box(0, 0, end, width), box(end - 0.5, -3, end + 6, 3)]))
    scenario.add_exit("out", box(end + 5, -3, end + 6, 3))
    seats = np.array([(0.3 + i / 2, width / 2) for i in range(3 + seated)])
    scenario.add_group("early", starts=seats[:3], goal="out")
    scenario.add_group("late", starts=seats[3:], goal="out", pre_movement=100)
    run = watch(scenario, 200)
    assert run.leaving_times[:3].max() <= seconds
    assert farthest_moved(run, slice(3, None), 100) <= 0.5
    assert run.simulation.finished


def test_a_sleeper_is_not_carried_along_a_corridor(case):
    run = watch(case("sleeper-carried"), 200)
    assert farthest_moved(run, [0], 120) <= 0.5
    assert run.leaving_times[0] == pytest.approx(135, abs=2)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_gathering_lets_others_through(case, seed):
    assert watch(case("gathering-blocks"), 200, seed=seed).simulation.finished


@pytest.mark.parametrize(("radius", "bystanders"), [(0.15, 200), (0.5, 150), (1, 100), (2, 100)])
def test_bystanders_let_a_body_of_any_size_through(radius, bystanders):
    scenario = hall(24, 8)
    scenario.add_group("cart", starts=[(3, 4)], radius=radius, speed=1, goal="out")
    scenario.add_group("bystanders", count=bystanders, area=box(8, 0, 14, 8))
    run = watch(scenario, 120, fps=5)
    assert run.leaving_times[0] < 100
    assert run.deepest_overlap([radius] + [0.15] * bystanders) < 0.07


@pytest.mark.parametrize("radius", [0.6, 1.5, 2])
def test_nobody_gets_inside_a_cart(case, radius):
    run = watch(case("cart-in-crowd", {"group.cart.radius": radius}), 200, fps=10)
    assert run.simulation.finished
    gaps = np.linalg.norm(run.at[:, 1:] - run.at[:, :1], axis=2) - radius - 0.15
    assert np.nanmin(gaps) > -0.07


@pytest.mark.parametrize("seed", range(1, 7))
def test_no_wheelchair_is_stuck_at_a_door(case, seed):
    assert watch(case("wheelchair-at-door"), 150, seed=seed).simulation.finished


def wedged_in_a_nook(radius, width, depth, people):
    """The others want to leave through a slit at the back of the nook."""
    end = 20 + depth
    nook, slit = box(19, 3 - width / 2, end, 3 + width / 2), box(19, 2.8, end + 3, 3.2)
    scenario = Scenario(union_all([box(0, 0, 20, 6), nook, slit]))
    scenario.add_exit("west", box(0, 0, 1, 6))
    scenario.add_exit("east", box(end + 2, 0, end + 4, 6))
    scenario.add_group(
        starts=[(end - radius - 0.03, 3)], radius=radius, goal="west", pre_movement=3
    )
    scenario.add_group(count=people, area=box(17, 1, 20, 5), goal="east")
    return scenario


@pytest.mark.parametrize("sizes", [(0.25, 0.6, 1), (0.4, 0.95, 2)])
@pytest.mark.parametrize("people", [1, 4, 10])
def test_a_wide_body_gets_out_of_a_nook_that_others_press_into(sizes, people):
    assert watch(wedged_in_a_nook(*sizes, people), 50 + 40 * people).simulation.finished


def test_a_copy_of_a_run_remembers_who_is_held_up():
    simulation = Simulation(wedged_in_a_nook(0.3, 0.8, 2, 4))
    simulation.step(600)
    copy = simulation.clone()
    for each in (simulation, copy):
        each.step(850)
    assert simulation.positions[0, 0] < 20
    assert copy.state_hash == simulation.state_hash


def test_nobody_starts_in_a_nook_without_a_way_out():
    nook = union_all([box(2, 0.9, 2.6, 1.1), box(2.5, 0.6, 3.3, 1.4)])
    scenario = Scenario(union_all([box(-9, 0, 2, 2), nook]))
    scenario.add_exit("out", box(-9, 0, -8, 2))
    scenario.add_group("few", count=8, area=box(0.5, 0, 4, 2), goal="out")
    with pytest.warns(UserWarning, match="Nobody starts there"):
        run = watch(scenario, 60)
    assert run.simulation.finished


@pytest.mark.parametrize("people", [100, 600, 1200])
def test_a_crowd_at_a_point_goal_stands_calmly(people):
    scenario = Scenario(box(0, 0, 60, 40))
    scenario.add_group("all", count=people, area=box(0, 0, 15, 40), goal=(40, 20))
    run = watch(scenario, 120)
    assert run.simulation.finished
    assert 2 <= run.inside(38, 18, 42, 22)[-1].sum() / 16 <= 4
    assert run.figure(*PEAK) <= 6
