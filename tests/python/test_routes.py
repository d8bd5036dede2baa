"""The reference scenes for routes by time, against the marks that their files state."""

import numpy as np
import pytest
import routes
from shapely import box, union_all

from vrimmel import Scenario, Simulation

pytestmark = pytest.mark.long
ANY = np.inf
# When 90% have left, the peak density, the dense share, the path, and the least used way.
MARKS = {
    "straight": (180, 3.25, 1, 1.03, 0),
    "bend": (190, 5, 2, 1.12, 0),
    "s-bend": (200, 5, 3, 1.16, 0),
    "square": (145, 5.5, 7, 1.18, 0),
    "crossing": (130, 7, 18, 1.12, 0),
    "two-doors": (110, ANY, ANY, 1.23, 40),
    "gate-row": (75, ANY, ANY, 1.15, 6),
    "door-1m": (80, ANY, ANY, 1.04, 0),
    "door-3m": (80, ANY, ANY, 1.06, 0),
    "fork": (270, ANY, ANY, 1.08, 15),
    "town": (230, 4.5, 1, 1.14, 0),
    "big-town": (495, 6, 2, 1.12, 0),
}


@pytest.fixture
def cases(reference_data):
    return reference_data.parent / "cases/routes"


@pytest.mark.parametrize("name", MARKS)
def test_a_scene_meets_its_marks(cases, name):
    found = routes.measure(cases / f"{name}.toml", range(1, 2 if name == "big-town" else 4))
    time, peak, dense, path, least_used = MARKS[name]
    assert found.most_left <= time
    assert found.peak <= peak
    assert found.dense <= dense
    assert found.walked <= path
    assert found.least_used >= least_used


@pytest.mark.parametrize(
    ("name", "seconds"), [("street-corner-20", 500), ("ticket-gates", 165), ("cycling-door", 20)]
)
def test_everybody_is_out_in_time(cases, name, seconds):
    simulation = Simulation(cases / f"{name}.toml")
    assert simulation.run().remaining == 0
    assert simulation.time <= seconds


def test_a_train_empties_by_all_its_doors(cases):
    last_off = []
    for seed in (1, 2, 3):
        simulation = Simulation(
            Scenario.load(cases / "train-doors.toml", {"simulation.seed": seed})
        )
        doors = np.zeros(125, int)
        while (aboard := (simulation.ids <= 125) & (simulation.positions[:, 1] < -0.1)).any():
            doors[simulation.ids[aboard] - 1] = np.round(
                (simulation.positions[aboard, 0] - 5.7) / 12
            )
            simulation.step(10)
        assert np.bincount(doors, minlength=5).min() >= 10
        last_off.append(simulation.time - 60)
    assert np.mean(last_off) <= 60


def street(width, bends, people):
    """Both streets are equally long along their middle."""
    if bends:
        plan = union_all([box(-170, 0, width, width), box(0, 0, width, width + 40)])
        out = box(0, width + 39, width, width + 40)
    else:
        plan, out = box(-170, 0, width + 40, width), box(width + 39, 0, width + 40, width)
    scenario = Scenario(plan)
    scenario.add_exit("out", out)
    scenario.add_group("crowd", count=people, area=box(-170, 0, -20, width), goal="out")
    return scenario


def time_of(scenario):
    simulation = Simulation(scenario)
    assert simulation.run().remaining == 0
    return simulation.time


@pytest.mark.parametrize("width", [5, 12, 30])
def test_a_bend_costs_little_at_any_width(width):
    bent, straight = (time_of(street(width, bends, 300 * width)) for bends in (True, False))
    assert bent <= 1.3 * straight
