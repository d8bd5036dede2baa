import csv
import io
import json
import math
from xml.etree import ElementTree

import pytest
import shapely
from PIL import Image

HALL = "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0), (4 2, 6 2, 6 8, 4 8, 4 2))"
ROUND_THE_BLOCK = 2 + 2 * math.hypot(3, 3)
MAP = "type octile\nheight 3\nwidth 5\nmap\n..S..\n.@S@.\n.....\n"


def results_of(vrimmel, *arguments):
    return [json.loads(line) for line in vrimmel("path", *arguments, "--json").stdout.splitlines()]


def one(vrimmel, plan, start, goal, *options):
    (result,) = results_of(vrimmel, plan, "--from", start, "--to", goal, *options)
    return result


def test_a_path_as_json_and_as_text(vrimmel):
    result = one(vrimmel, HALL, "1,5", "9,5")
    assert (result["status"], result["shortest"]) == ("found", True)
    assert result["length_m"] == pytest.approx(ROUND_THE_BLOCK)
    assert shapely.LineString(result["points"]).length == pytest.approx(ROUND_THE_BLOCK)
    assert result["expanded"] > 0
    text = vrimmel("path", HALL, "--from", "1,5", "--to", "9,5").stdout.splitlines()
    assert text[0].startswith("found: 10.4853 m, guaranteed shortest")
    assert (text[1], text[-1]) == ("1,5", "9,5")


def test_coordinates_come_back_as_they_were_given(vrimmel):
    plan = "POLYGON ((-9 5268000, 9 5268000, 9 5268009, -9 5268009, -9 5268000))"
    start, goal = [-0.0305, 5268001.25], [-1 / 3, 5268000 + math.pi]
    result = one(vrimmel, plan, ",".join(map(repr, start)), ",".join(map(repr, goal)))
    assert result["points"] == [start, goal]


def test_no_status_is_an_error_and_each_has_a_reason(vrimmel):
    for status, goal, options in [
        ("outside", "5,5", []),
        ("unreachable", "9,5", ["--radius", 1.1]),
        ("gave_up", "9,5", ["--max-cost", 9]),
    ]:
        result = one(vrimmel, HALL, "1,5", goal, *options)
        assert (result["status"], result["length_m"], result["points"]) == (status, None, [])
        assert result["reason"]


@pytest.mark.parametrize("heading", ["start_x,start_y,goal_x,goal_y\n", ""])
def test_a_bad_row_gets_its_own_status_and_the_batch_goes_on(vrimmel, tmp_path, heading):
    rows = ["1,5,9,5", "1,five,9,5", "1,5,9", "1,5,9,5,3", "", "nan,1,2,3", '1,"5,9,5', "1,1,1,4"]
    (tmp_path / "q.csv").write_text(heading + "\n".join(rows))
    results = results_of(vrimmel, HALL, "--queries", "q.csv")
    assert [r["status"] for r in results] == ["found"] + 5 * ["invalid"] + ["found"]
    assert [r["row"] for r in results] == list(range(1, 8))
    assert results[1]["reason"].startswith(f"q.csv:{3 if heading else 2}:")

    done = vrimmel("path", HALL, "--queries", "q.csv")
    table = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [row["status"] for row in table] == [r["status"] for r in results]
    assert shapely.from_wkt(table[0]["points"]).length == pytest.approx(ROUND_THE_BLOCK)
    assert "2 found, 5 invalid" in done.stderr


def test_the_first_row_may_be_the_bad_one(vrimmel, tmp_path):
    (tmp_path / "q.csv").write_text("1,1,2\n1,1,2,2\n")
    results = results_of(vrimmel, HALL, "--queries", "q.csv")
    assert [r["status"] for r in results] == ["invalid", "found"]


def test_a_map_with_its_scen_a_scale_and_costs(vrimmel, tmp_path):
    (tmp_path / "a.map").write_text(MAP)
    rows = ["0\tmy maps/a.map\t5\t3\t0\t0\t4\t0\t4", "0\ta.map\t5\t3\tx", "0 b.map 9 9 0 0 4 0 4"]
    (tmp_path / "a.scen").write_text("version 1\n" + "\n".join(rows))
    results = results_of(vrimmel, "a.map", "--queries", "a.scen", "--planner", "jps", "--scale", 2)
    assert [r["status"] for r in results] == ["found", "invalid", "invalid"]
    assert results[0]["points"] == [[1, 1], [9, 1]]
    scenario = 'format = 1\ngeometry = { walkable = "a.map", scale = 2 }\ngroup = [{ count = 1 }]'
    (tmp_path / "a.toml").write_text(scenario)
    assert results_of(vrimmel, "a.toml", "--queries", "a.scen", "--planner", "jps") == results

    ends = ["a.map", "0.5,0.5", "4.5,0.5", "--planner", "grid-astar"]
    assert one(vrimmel, *ends, "--cell-cost", "S=3")["cost"] == pytest.approx(6)
    assert one(vrimmel, *ends, "--cell-cost", "S=9")["cost"] == pytest.approx(8)
    assert json.loads(vrimmel("check", "a.map", "--json").stdout)["area_m2"] == 13


@pytest.mark.parametrize("name", ["a.png", "a.pgm"])
def test_an_image_has_its_top_row_highest_and_may_hold_costs(vrimmel, tmp_path, name):
    image = Image.new("L", (5, 3), 255)
    image.putpixel((2, 0), 0)
    image.putpixel((2, 1), 0)
    image.putpixel((2, 2), 135)
    image.save(tmp_path / name)
    result = one(vrimmel, name, "0.5,2.5", "4.5,2.5")
    assert result["points"] == [[0.5, 2.5], [2, 1], [3, 1], [4.5, 2.5]]
    grey = one(vrimmel, name, "0.5,0.5", "4.5,0.5", "--planner", "grid-astar", "--darkest-cost", 5)
    assert grey["cost"] == pytest.approx(6, abs=0.02)

    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[: -20 if "png" in name else -2])
    assert name in vrimmel("path", name, "--from", "1,1", "--to", "2,1", status=2).stderr


def test_regions_from_the_command_line_and_from_a_scenario(vrimmel, examples):
    south = "POLYGON ((4 0, 6 0, 6 2, 4 2, 4 0))"
    for setting in ["closed", "9"]:
        result = one(vrimmel, HALL, "1,4", "9,4", "--region", f"{south}={setting}")
        assert result["length_m"] == pytest.approx(12)

    def length_for(*options):
        return one(vrimmel, examples / "museum.toml", "2,3", "25,3", *options)["length_m"]

    assert length_for("--group", "staff") < length_for() < length_for("--group", "wheelchairs")


def test_a_graph_from_a_table(vrimmel, tmp_path):
    (tmp_path / "g.csv").write_text("from_x;from_y;to_x;to_y\n1;5;1;9,5\n1;9,5;9;9,5\n9;9,5;9;5\n")
    assert (
        one(vrimmel, HALL, "1,5", "9,5", "--planner", "waypoints", "--graph", "g.csv")["length_m"]
        == 17
    )


@pytest.mark.parametrize(
    "planner, more", [("navmesh", {"channel"}), ("navmesh-astar", {"channel"}), ("jps", set())]
)
def test_the_drawing_has_the_map_the_search_and_the_path(vrimmel, tmp_path, planner, more):
    result = one(vrimmel, HALL, "1,4", "9,4", "--planner", planner, "--svg", "a.svg")
    groups = ElementTree.parse(tmp_path / "a.svg").iterfind("{*}g")
    drawn = {group.get("id"): group[0].get("d") for group in groups}
    assert drawn.keys() >= {"map", "expanded", "path", "start", "goal"} | more
    corners = [tuple(map(float, point.split())) for point in drawn["path"][1:].split("L")]
    pixels_per_metre = (corners[-1][0] - corners[0][0]) / 8
    assert shapely.LineString(corners).length / pixels_per_metre == pytest.approx(
        result["length_m"], rel=1e-4
    )
    assert max(y for _, y in corners) > corners[0][1]  # South of the block is lower in the picture.


@pytest.mark.parametrize(
    "options, cause",
    [
        ([], "--from"),
        (["--from", "1,1"], "--to"),
        (["--from", "1;1", "--to", "2,2"], "X,Y"),
        (["--queries", "absent.csv"], "absent.csv"),
        (["--queries", "plan.wkt"], "start_x"),
        (["--from", "1,1", "--to", "2,2", "--planner", "best"], "navmesh"),
        (["--from", "1,1", "--to", "2,2", "--radius", "-1"], "radius"),
        (["--from", "1,1", "--to", "2,2", "--neighbours", "4"], "grid-astar"),
        (["--from", "1,1", "--to", "2,2", "--region", "plan.wkt"], "cost"),
        (["--from", "1,1", "--to", "2,2", "--svg", "plan.wkt"], "plan.wkt"),
    ],
)
def test_bad_options_are_refused(vrimmel, tmp_path, options, cause):
    (tmp_path / "plan.wkt").write_text(HALL)
    assert cause in vrimmel("path", "plan.wkt", *options, status=2).stderr
    assert (tmp_path / "plan.wkt").read_text() == HALL


def test_the_maze_benchmark_compares_the_three_representations(vrimmel):
    lines = vrimmel(
        "bench", "mazes", "--sizes", "3,6", "--repeats", 1, "--json"
    ).stdout.splitlines()
    rows = {(row["rooms"], row["planner"]): row for row in map(json.loads, lines)}
    for rooms in [3, 6]:
        length = {
            planner: row["length_m"] for (size, planner), row in rows.items() if size == rooms
        }
        assert length["visibility"] == pytest.approx(length["navmesh"])
        assert length["navmesh"] < length["jps"] == pytest.approx(length["grid-astar"])
    assert rows[3, "navmesh"]["memory_mb"] < rows[6, "navmesh"]["memory_mb"]
    assert "--agents" in vrimmel("bench", "mazes", "--agents", 5, status=2).stderr
