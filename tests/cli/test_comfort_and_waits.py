"""Levels of service, pressure, delays and waits, against hand calculations."""

import itertools
import json
import math

import pytest
from shapely import box
from surveys import figures_in, group, measured, rooms_in_a_row, rows_of, scene, wkt
from validation.buildings import two_rooms
from validation.stairs import flight

OUT = {"out": box(39, 0, 40, 10)}
ROOM = box(0, 0, 40, 10)


def lattice(vrimmel, folder, density, *tables, sway=0.0):
    """Measures 30 s of people who fill a hall of 12 x 12 m, and all sway together every 2 s."""
    count = round(12 * math.sqrt(density))
    places = list(itertools.product([(i + 0.5) * 12 / count for i in range(count)], repeat=2))
    rows = [
        f"{number} {frame} {x + sway * (abs(frame % 4 - 2) - 1):.4f} {y:.4f}"
        for frame in range(61)
        for number, (x, y) in enumerate(places, 1)
    ]
    (folder / "t.txt").write_text("# framerate: 2\n# id frame x/m y/m\n" + "\n".join(rows))
    text = scene(box(0, 0, 12, 12), {}, *tables, "[[group]]\ncount = 1")
    (folder / "s.toml").write_text(text)
    vrimmel("measure", "t.txt", "--scenario", "s.toml", "-o", "out")
    return figures_in(folder / "out")


@pytest.mark.parametrize(
    ("density", "walking", "waiting"),
    [(0.25, "a", "a"), (0.56, "c", "a"), (1, "d", "b"), (1.8, "e", "d"), (4, "f", "e")],
)
def test_a_lattice_has_the_level_of_service_of_its_density(
    vrimmel, tmp_path, density, walking, waiting
):
    figures = lattice(vrimmel, tmp_path, density)
    assert figures[f"service.walkway.share_at_level_{walking}"] > 0.85
    assert figures["map.time_at_level_f_s"] == (30.5 if walking == "f" else 0)
    middle = [row for row in rows_of(tmp_path / "out/maps.csv") if row["x"] == row["y"] == "5"]
    assert middle[0]["level_of_service"] == walking.upper()

    area = f'[[waiting_area]]\nname = "all"\nduration = 1\narea = {wkt(box(0, 0, 12, 12))}'
    figures = lattice(vrimmel, tmp_path, density, area)
    assert figures[f"service.queue.share_at_level_{waiting}"] > 0.9
    assert figures["service.walkway.share_at_level_a"] is None


def test_a_crowded_stair_has_the_scale_for_stairs(vrimmel, tmp_path):
    figures = measured(vrimmel, tmp_path, flight("up", [{"count": 100}], 10).toml)
    # At 1.5 to 2.7 per m2 a stair is at E.
    assert figures["service.stair.share_at_level_e"] == figures["stair.flight.share_at_level_e"]
    assert figures["stair.flight.share_at_level_e"] > 0.5


def test_pressure_is_density_times_the_variance_of_velocity(vrimmel, tmp_path):
    # Everybody moves 0.05 m in each half second, one way or the other.
    lattice(vrimmel, tmp_path, 6.25, sway=0.05)
    [middle] = [row for row in rows_of(tmp_path / "out/maps.csv") if row["x"] == row["y"] == "6"]
    assert float(middle["peak_pressure_per_s2"]) == pytest.approx(6.25 * 0.1**2, rel=0.06)
    assert lattice(vrimmel, tmp_path, 6.25)["map.peak_pressure_per_s2"] == 0
    assert lattice(vrimmel, tmp_path, 4, sway=0.1)["map.peak_pressure_per_s2"] == 0


@pytest.mark.long
def test_calm_recordings_raise_no_alarm(vrimmel, tmp_path, reference_data):
    pressures = []
    for known in sorted(reference_data.glob("experiments/*/reference.json")):
        facts = json.loads(known.read_text())
        command = ["measure", known.with_name(facts["trajectory"]), "-o", "out"]
        command += ["--scenario", known.with_name("scenario.toml")]
        vrimmel(*command, "--fps", facts["fps"], "--unit", facts["unit"])
        pressures.append(figures_in(tmp_path / "out")["map.peak_pressure_per_s2"])
    assert len(pressures) == 10
    assert 0 < max(pressures) < 0.02


def test_twenty_people_at_one_desk_wait_95_s(vrimmel, tmp_path):
    desk = '[[queue]]\nname = "desk"\nline = "LINESTRING (20 5, 7 5)"\nservice = 10'
    crowd = group(box(2, 3, 6, 7), 20, 'goal = "out"\njourney = "desk"\nspeed = 1.3')
    figures = measured(vrimmel, tmp_path, scene(ROOM, OUT, desk, crowd))
    assert figures["queue.desk.people"] == 20
    assert figures["queue.desk.mean_wait_s"] == pytest.approx(95, abs=4)
    assert figures["queue.desk.longest_wait_s"] == pytest.approx(190, abs=6)
    assert figures["queue.desk.longest_length"] == 19
    assert figures["queue.desk.utilisation"] == pytest.approx(
        200 / figures["run.evacuation_s"], abs=0.01
    )
    assert figures["run.mean_delay_s"] == pytest.approx(95, abs=5)


def test_people_who_come_one_by_one_do_not_wait(vrimmel, tmp_path):
    desk = '[[queue]]\nname = "desk"\nline = "LINESTRING (20 5, 7 5)"\nservice = 0.2'
    crowd = group(box(2, 3, 6, 7), 6, 'goal = "out"\njourney = "desk"\nsource = { rate = 0.05 }')
    figures = measured(vrimmel, tmp_path, scene(ROOM, OUT, desk, crowd))
    assert figures["queue.desk.people"] == 6
    assert figures["queue.desk.longest_wait_s"] < 1.5


def test_a_walkers_distance_delay_and_time_in_an_area(vrimmel, tmp_path):
    door = '[[door]]\nname = "late"\nline = "LINESTRING (21 0, 21 10)"\nopens_at = 45'
    zone = f"[[region]]\nspeed_factor = 0.5\narea = {wkt(box(25, 0, 30, 10))}"
    area = f'[[measure.area]]\nname = "beyond"\narea = {wkt(box(31, 0, 36, 10))}'
    walker = '[[group]]\nstarts = [[1, 5]]\nspeed = 1\npre_movement = 5\ngoal = "out"'
    figures = measured(vrimmel, tmp_path, scene(ROOM, OUT, door, zone, area, walker))
    [person] = rows_of(tmp_path / "live/people.csv")
    assert float(person["distance_m"]) == pytest.approx(38, abs=0.1)
    # The walker could have been at the door after 25 s. The slow zone is no delay.
    assert float(person["delay_s"]) == pytest.approx(20, abs=1.2)
    assert figures["door.late.mean_wait_s"] == pytest.approx(20, abs=1.2)
    assert float(person["congested_s"]) == 0
    assert figures["area.beyond.people"] == 1
    assert figures["area.beyond.mean_time_spent_s"] == pytest.approx(5, abs=0.15)
    assert figures["area.beyond.cleared_s"] == pytest.approx(
        figures["run.evacuation_s"] - 3, abs=0.2
    )


@pytest.mark.parametrize("own", [{}, {"stair_speed": {"up": 0.3}}])
def test_climbing_a_stair_freely_is_no_delay(vrimmel, tmp_path, own):
    text = flight("up", [{"starts": [[-4, 0]], **own}], 20).toml
    assert measured(vrimmel, tmp_path, text)["run.mean_delay_s"] < 1


@pytest.mark.parametrize(("doors", "worst"), [((1, 3), "1"), ((2, 1), "2")])
def test_the_narrower_of_two_doorways_causes_the_delay(vrimmel, tmp_path, doors, worst):
    crowd = group(box(0, 0, 10, 10), 150)
    text = scene(rooms_in_a_row(*doors), {"out": box(29, 0, 30, 10)}, crowd, flow="sfpe")
    figures = measured(vrimmel, tmp_path, text)
    first = rows_of(tmp_path / "live/bottlenecks.csv")[0]
    assert (first["name"], first["people"]) == (f"doorway {worst}", "150")
    assert float(first["utilisation"]) == pytest.approx(1, abs=0.03)
    # The n-th waits n / 0.91 s, less the few seconds by which its walk is longer than the first's.
    assert 70 < figures["run.mean_delay_s"] < 149 / 2 / 0.91
    assert float(first["delay_caused_s"]) > 0.95 * 150 * figures["run.mean_delay_s"]
    assert 0 < figures["run.mean_congested_s"] < figures["run.mean_delay_s"]


def test_a_jam_away_from_any_door_is_ranked_by_its_place(vrimmel, tmp_path):
    exits = {"east": box(39, 18, 40, 22), "north": box(18, 39, 22, 40)}
    streams = [
        group(area, 200, f'goal = "{goal}"\nsource = {{ rate = 5 }}')
        for goal, area in (("east", box(0, 18, 3, 22)), ("north", box(18, 0, 22, 3)))
    ]
    corridors = box(0, 18, 40, 22).union(box(18, 0, 22, 40))
    measured(vrimmel, tmp_path, scene(corridors, exits, *streams, routing="shortest"))
    first = rows_of(tmp_path / "live/bottlenecks.csv")[0]
    assert first["kind"] == "place"
    assert math.dist((float(first["x"]), float(first["y"])), (20, 20)) < 5


def test_the_wait_for_a_lift(vrimmel, tmp_path):
    lift = {"speed": 1, "acceleration": 1, "door_time": 2}
    text = two_rooms([lift], {"starts": [[5, 2.5]], "speed": 1}).toml
    figures = measured(vrimmel, tmp_path, text)
    # It calls 1.5 m from the door. The car takes 4.5 s to come and 2 s to open. The walker needs
    # 0.5 s more to step in, and is inside for 1 + 2 + 4.5 + 2 s and a step.
    assert figures["lift.lift 0.people"] == 1
    assert figures["lift.lift 0.mean_wait_s"] == pytest.approx(6.5 - 1.5 + 0.8, abs=0.7)
    assert figures["lift.lift 0.utilisation"] == pytest.approx(10.3 / 28.5, abs=0.03)


def test_journeys_go_by_origin_and_destination(vrimmel, tmp_path):
    regions = [
        f'[[region]]\nname = "{name}"\narea = {wkt(box(x, 0, x + 2, 10))}'
        for name, x in (("=gate", 0), ("kiosk", 20), ("bench", 30))
    ]
    walkers = '[[group]]\nstarts = [[1, 2], [1, 8], [21, 5], [11, 5]]\nspeed = 1\ngoal = "out"'
    sitter = '[[group]]\nname = "sitter"\nstarts = [[26, 9.5]]\nspeed = 0.5\ngoal = [31, 9.5]'
    measured(vrimmel, tmp_path, scene(ROOM, OUT, *regions, walkers, sitter))
    found = {
        (row["origin"], row["destination"]): (int(row["people"]), float(row["mean_time_s"]))
        for row in rows_of(tmp_path / "live/journeys.csv")
    }
    assert found == {
        ("'=gate", "out"): (2, pytest.approx(38, abs=0.4)),
        ("group 1", "out"): (1, pytest.approx(28, abs=0.4)),
        ("kiosk", "out"): (1, pytest.approx(18, abs=0.4)),
        ("sitter", "bench"): (1, pytest.approx(10, abs=1)),
    }


def test_a_recording_has_delays_only_with_a_free_speed(vrimmel, tmp_path):
    rows = [f"1 {frame} {1 + 0.05 * frame:.2f} 5" for frame in range(201)]
    (tmp_path / "t.txt").write_text("# framerate: 10\n# id frame x/m y/m\n" + "\n".join(rows))
    (tmp_path / "s.toml").write_text(scene(ROOM, {}, "[[group]]\ncount = 1"))
    command = ["measure", "t.txt", "--scenario", "s.toml", "-o", "out"]
    vrimmel(*command)
    figures = figures_in(tmp_path / "out")
    assert (figures["run.mean_distance_m"], figures["run.mean_delay_s"]) == (
        pytest.approx(10),
        None,
    )
    vrimmel(*command, "--set", "measure.free_speed=1.25")
    assert figures_in(tmp_path / "out")["run.mean_delay_s"] == pytest.approx(20 - 8, abs=0.01)
