"""Obstacles that are added, moved and removed between steps."""

import numpy as np
import pytest
import shapely
from shapely import affinity, box
from test_floors import across

from vrimmel import InputError, PathPlanner, Scenario, Simulation

RADIUS = 0.2
TRAP = box(12, 4, 16, 16) - box(11, 5, 15, 15)


def hall(obstacles=(), goal="east", count=30, **simulation):
    scenario = Scenario(box(0, 0, 30, 20), obstacles, time_limit=200, **simulation)
    scenario.add_exit("east", box(29, 8, 30, 12))
    scenario.add_group(count=count, area=box(1, 6, 6, 14), goal=goal, radius=RADIUS)
    return scenario


def least_clearance(simulation, shapes):
    """Runs to the end."""
    least, solid = np.inf, shapely.union_all(shapes)
    while not simulation.finished and simulation.time < 200:
        simulation.step()
        least = shapely.distance(solid, shapely.points(simulation.positions)).min(initial=least)
    return least


def crates(seed, count):
    draw = np.random.default_rng(seed)
    places = draw.uniform((9, 1), (26, 19), (count, 2))
    return [
        affinity.rotate(box(x, y, x + draw.uniform(0.3, 3), y + 0.6), draw.uniform(0, 180))
        for x, y in places
    ]


@pytest.mark.parametrize("model", ["pedestrian", "orca"])
@pytest.mark.parametrize(("goal", "count"), [("east", 30), ((28, 10), 3), ((28, 10), 40)])
@pytest.mark.parametrize("shapes", [[TRAP], [box(14, 0, 14.1, 17)], crates(1, 25), crates(2, 40)])
def test_agents_go_round_about_as_quickly_as_round_the_same_walls(model, goal, count, shapes):
    """The time in which a crowd gathers varies by a fifth from seed to seed."""
    round_obstacles = round_walls = 0
    for seed in (1, 2, 3) if model == "pedestrian" else (1,):
        simulation = Simulation(hall(goal=goal, count=count, model=model, seed=seed))
        for shape in shapes:
            simulation.add_obstacle(shape)
        assert least_clearance(simulation, shapes) > RADIUS - 0.03
        assert simulation.tally.arrived == count
        round_obstacles += simulation.time
        round_walls += Simulation(hall(shapes, goal, count, model=model, seed=seed)).run().time
    assert round_obstacles < 1.35 * round_walls


@pytest.mark.parametrize("seed", range(4))
def test_a_route_is_clear_and_nearly_the_shortest(seed):
    shapes = [TRAP, *crates(seed, 20)]
    simulation = Simulation(hall(goal=(28.5, 10), count=10))
    for shape in shapes:
        simulation.add_obstacle(shape)
    shortest = PathPlanner(hall(shapes), radius=RADIUS).find(simulation.positions, (28.5, 10))
    for route, least in zip(simulation.routes(simulation.ids), shortest.lengths, strict=True):
        line = shapely.LineString(route)
        assert line.distance(shapely.union_all(shapes)) > 0.8 * RADIUS
        assert 0.99 * least < line.length < 1.06 * least


def test_those_who_are_shut_in_wait_and_go_on_when_the_way_is_free():
    simulation = Simulation(hall())
    wall = simulation.add_obstacle(box(14, -1, 15, 21))
    simulation.step(600)
    assert simulation.positions[:, 0].max() < 14
    assert len(simulation.routes([1])[0]) == 0
    simulation.move_obstacle(wall, by=(0, 4))
    simulation.step(1000)
    assert simulation.finished


def test_a_detour_is_given_up_when_its_obstacle_is_removed():
    simulation = Simulation(hall(count=1))
    wall = simulation.add_obstacle(box(10, 1, 10.5, 19))
    simulation.step(15)
    simulation.remove_obstacle(wall)
    assert simulation.run().time < Simulation(hall(count=1)).run().time + 1.5


@pytest.mark.parametrize("model", ["pedestrian", "orca"])
def test_a_moving_obstacle_pushes_bystanders_aside_and_nobody_through_a_wall(model):
    plan = box(0, 0, 20, 6)
    scenario = Scenario(plan, model=model)
    scenario.add_group(count=40, area=box(5, 0, 15, 6), radius=RADIUS)
    simulation = Simulation(scenario)
    cart = shapely.Polygon([(0, 2), (2, 2), (3, 3), (2, 4), (0, 4)])
    obstacle = simulation.add_obstacle(cart)
    for _ in range(320):
        simulation.move_obstacle(obstacle, by=(0.05, 0))
        cart = affinity.translate(cart, 0.05)
        simulation.step()
        points = shapely.points(simulation.positions)
        assert shapely.distance(cart, points).min() > RADIUS - 0.06
        assert plan.contains(points).all()


def test_somebody_under_a_new_obstacle_gets_out_on_the_side_that_has_floor(corridor):
    simulation = Simulation(corridor)
    simulation.add_agents([(4.9, 0.3)], "east")
    simulation.add_obstacle(box(4, 0, 7, 2))
    assert simulation.run().arrived == 1


def test_bad_calls_change_nothing(corridor):
    simulation = Simulation(corridor)
    gone, kept = simulation.add_obstacle(box(4, 1, 5, 2)), simulation.add_obstacle(box(6, 1, 7, 2))
    simulation.remove_obstacle(gone)
    for call, message in [
        (lambda: simulation.remove_obstacle(gone), "has been removed"),
        (lambda: simulation.move_obstacle(7, by=(1, 0)), "no obstacle has the id 7"),
        (lambda: simulation.move_obstacle(kept, by=(1e9, 0)), "far from the plan"),
        (lambda: simulation.move_obstacle(kept, by=(np.nan, 0)), "nan"),
        (lambda: simulation.move_obstacle(kept), "either a shape"),
        (lambda: simulation.move_obstacle(kept, "POLYGON EMPTY"), "obstacle"),
        (lambda: simulation.add_obstacle(shapely.Point(1, 1)), "obstacle"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    assert simulation.ray_hits((2, 1.5), (1, 0)) == ([pytest.approx(4)], [0], [kept])


@pytest.mark.parametrize(
    ("group", "region"),
    [
        ({"goal": (17, 2)}, None),
        ({"goal": (17, 2), "count": 1}, None),
        ({"planner": "grid-astar"}, None),
        ({"planner": "jps"}, None),
        ({}, {"area": box(7, 5, 10, 7), "closed_to": ["all"]}),
        ({}, {"area": box(8, 8, 13, 12), "cost": 5}),
    ],
)
@pytest.mark.parametrize("width", [12, 30])
def test_everybody_takes_the_other_door(group, region, width):
    wall = box(10, 0, 10.3, width) - box(9, 2, 11, 3.2) - box(9, width - 3, 11, width - 1.8)
    scenario = Scenario(box(0, 0, 20, width), [wall], time_limit=150)
    scenario.add_exit("east", box(19, 0, 20, 4))
    if region:
        scenario.add("region", **region)
    scenario.add_group("all", **{"count": 15, "area": box(1, 1, 6, 5), "goal": "east"} | group)
    simulation = Simulation(scenario)
    simulation.add_obstacle(box(9.5, 1.8, 10.8, 3.4))
    assert simulation.run().remaining == 0


@pytest.mark.parametrize("count", [1, 25])
@pytest.mark.parametrize(
    ("floor", "shape"),
    [("up", box(16, 0, 17, 2.5)), ("down", box(9, 0, 10, 2.5)), ("near", box(12, -1, 13, 3))],
)
def test_everybody_takes_the_other_stair(floor, shape, count):
    scenario = Scenario(time_limit=150)
    scenario.add_floor("down", 0, box(0, 0, 10, 10))
    scenario.add_floor("up", 3.5, box(16, 0, 30, 10))
    for name, y in (("near", 0), ("far", 7)):
        scenario.add_stair(name, ("down", across(10, 2, y)), ("up", across(16, 2, y)))
    scenario.add_exit("street", box(0, 0, 1, 3), floor="down")
    scenario.add_group(floor="up", count=count, area=box(20, 0, 30, 3), goal="street")
    simulation = Simulation(scenario)
    simulation.add_obstacle(shape, floor=floor)
    assert simulation.run().remaining == 0


@pytest.mark.parametrize("choice", ["nearest", "quickest"])
def test_covered_exits_are_given_up(choice):
    scenario = Scenario(box(0, 0, 20, 20), time_limit=150)
    for y in (0, 5, 18):
        scenario.add_exit(f"{y}", box(19, y, 20, y + 2))
    scenario.add_group(count=5, area=box(1, 1, 6, 3), goal=["0", "5", "18"], exit_choice=choice)
    simulation = Simulation(scenario)
    simulation.add_obstacle(box(18, 0, 20, 8))
    assert simulation.run().remaining == 0


@pytest.mark.parametrize("half_width", [0.3, 1.2])
def test_a_queue_bends_round_a_crate(half_width):
    scenario = Scenario(box(0, 0, 20, 12), time_limit=150)
    scenario.add_exit("east", box(19, 0, 20, 4))
    scenario.add("queue", name="till", line=shapely.LineString([(18, 6), (12, 6)]), service=2)
    scenario.add_group(count=8, area=box(0, 4, 4, 8), goal="east", journey=["till"])
    simulation = Simulation(scenario)
    simulation.add_obstacle(box(14.7, 6 - half_width, 15.3, 6 + half_width))
    assert simulation.run().remaining == 0


@pytest.mark.parametrize("side", [2, 3, 5])
def test_somebody_under_a_stack_of_crates_gets_out(side):
    simulation = Simulation(Scenario(box(0, 0, 20, 20)))
    simulation.add_agents([(8 + side / 2 - 0.1, 8 + side / 2 + 0.2)], (1, 1))
    for x, y in 8 + np.mgrid[:side, :side].reshape(2, -1).T:
        simulation.add_obstacle(box(x, y, x + 1, y + 1))
    assert simulation.run().arrived == 1


def test_nobody_is_pushed_out_against_a_closed_door(corridor):
    simulation = Simulation(corridor)
    simulation.close_doors("gate")
    walker = simulation.add_agents([(9.7, 2)])
    simulation.add_obstacle(box(7, 1, 10.1, 3))
    simulation.step(40)
    assert max([0] + [one.depth for one in simulation.contacts(walker)]) < 0.01
