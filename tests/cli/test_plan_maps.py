"""GeoJSON and OpenStreetMap."""

import bz2
import gzip
import json
import shlex

import h5py
import pyproj
import pytest
import shapely
from maps import ORIGIN, Osm, geojson, on_earth
from shapely import Point, Polygon, box
from shapes import assert_alike, wall_along


@pytest.mark.parametrize("place", [(8.4, 49.01), (-70.6, -33.4), (151.2, -33.9), (15.6, 78.2)])
def test_results_go_back_on_the_map_with_the_stored_projection(vrimmel, floor_of, tmp_path, place):
    geod = pyproj.Geod(ellps="WGS84")
    drawn = Polygon(
        [geod.fwd(*place, turn, far)[:2] for turn, far in [(0, 900), (100, 400), (230, 700)]]
    )
    (tmp_path / "p.json").write_text(json.dumps(drawn.__geo_interface__))
    floor = floor_of("p.json")
    assert floor.area == pytest.approx(abs(geod.geometry_area_perimeter(drawn)[0]), rel=1e-5)

    vrimmel("export", "floor.sqlite", "-o", "floor.h5")
    with h5py.File(tmp_path / "floor.h5") as file:
        crs = json.loads(file.attrs["vrimmel_run"])["crs"]
    back = on_earth(floor, pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform)
    assert back.hausdorff_distance(drawn) < 5e-8  # A millimetre of longitude on Svalbard.
    limit = ["--set", "simulation.time_limit=0.1"]
    summary = vrimmel("run", "floor.toml", *limit, "--summary", "-", status=3).stdout
    assert json.loads(summary)["crs"] == crs


@pytest.fixture
def station(tmp_path):
    (tmp_path / "station.geojson").write_text(
        geojson(
            (box(0, 0, 30, 4), {"indoor": "corridor", "level": "0"}),
            (box(0, 4, 10, 12), {"indoor": "room", "level": 0, "name": "Café"}),
            (box(10, 4, 20, 12), {"indoor": "room", "level": "-1;0"}),
            (Point(5, 4), {"door": "yes", "level": "0"}),
            (box(4, 7, 5, 8), {"indoor": "column", "level": "0"}),
            (box(0, 0, 40, 4), {"indoor": "area", "level": "-1"}),
        )
    )
    return "station.geojson"


def test_levels_in_doubt_are_listed(check, refusal, station):
    message = refusal(station)
    assert "the levels -1 (2 features), 0 (3 features)" in message
    assert "--level 0" in message
    assert "nothing is on level 3" in refusal(station, "--level", 3)
    below = check(station, "--level", -1)
    assert (below["area_m2"], below["pieces"]) == (pytest.approx(240, abs=0.1), 1)
    assert "no doors" in below["warnings"][0]


def test_rooms_are_entered_by_their_doors(check, station):
    report = check(station, "--level", 0, "--origin", ORIGIN)
    (shut,) = report["cut_off"]
    assert box(10, 4, 20, 12).contains(Point(shut["x"], shut["y"]))
    assert shut["area_m2"] == pytest.approx(80, rel=0.02)
    assert report["area_m2"] == pytest.approx(279, rel=0.015)


def test_a_door_without_a_width_is_counted(vrimmel, station):
    assert "Doors: 1," in vrimmel("check", station, "--level", 0).stdout


def test_features_are_chosen_by_property(check, refusal, station):
    def area(*selection):
        flags = [word for one in selection for word in ("--select", one)]
        return round(check(station, "--level", 0, *flags)["area_m2"])

    assert area("name=caf*") == 80
    assert area("indoor=room and name!=Café", "INDOOR=corridor") == 200
    assert area("indoor=room,corridor") == 280
    assert "indoor=room (2)" in refusal(station, "--select", "indoor=hall")


def test_shapes_in_degrees_share_the_projection_of_the_plan(vrimmel, station, tmp_path):
    (tmp_path / "exit.geojson").write_text(geojson((box(28, 0, 30, 4), {})))
    (tmp_path / "s.toml").write_text(f"""format = 1
        geometry.walkable = {{ file = "{station}", level = 0 }}
        exit = [{{ name = "out", area = "exit.geojson" }}]
        group = [{{ count = 9, goal = "out", area = {{ file = "{station}", select = "name" }} }}]
    """)
    vrimmel("run", "s.toml", "-o", "t.sqlite")
    line = on_earth(shapely.LineString([(20, 0), (20, 4)]))
    measured = vrimmel("measure", "t.sqlite", "--line", f"SRID=4326;{line.wkt}", "--json").stdout
    assert json.loads(measured)["crossings"] == 9


def test_a_town_is_the_open_ground_between_its_buildings(floor_of, tmp_path):
    town = Osm()
    town.ring(10, 10, 30, 25, building="yes")
    town.ring(-20, 40, 8, 50, building="house")
    town.ring(35, 10, 40, 15, building="roof")
    town.ring(80, 5, 90, 15, natural="water")
    town.ring(2, 2, 45, 30, landuse="grass")
    halves = [[(50, 20), (80, 20), (80, 50)], [(50, 20), (50, 50), (80, 50)]]
    members = [(town.way(half), "outer") for half in halves]
    town.multipolygon([*members, (town.ring(58, 28, 72, 42), "inner")], building="school")
    town.way([(65, 19), (65, 29)], highway="footway", tunnel="building_passage")
    town.node((30, 45), barrier="gate")
    town.way([(30, 35), (30, 45), (30, 55)], barrier="fence")
    (tmp_path / "town.osm").write_text(town.text(100, 60))

    school = box(50, 20, 80, 50) - box(58, 28, 72, 42) - box(64, 19, 66, 29)
    fence = wall_along((30, 35), (30, 44)) | wall_along((30, 46), (30, 55))
    blocked = box(10, 10, 30, 25) | box(0, 40, 8, 50) | box(80, 5, 90, 15) | school | fence
    assert_alike(floor_of("town.osm", "--origin", ORIGIN), box(0, 0, 100, 60) - blocked, 0.03)


def test_a_bridge_opens_water_and_nothing_else(floor_of, check, tmp_path):
    town = Osm()
    town.ring(10, 10, 30, 40, building="yes", layer="-1", **{"building:levels": "5"})
    town.ring(50, 10, 60, 40, natural="water")
    town.way([(5, 20), (70, 20)], highway="footway", bridge="yes")
    town.way([(5, 30), (70, 30)], highway="motorway", bridge="yes")
    town.ring(80, 10, 90, 20, building="yes")
    (tmp_path / "town.osm").write_text(town.text(100, 60))
    blocked = box(10, 10, 30, 40) | (box(50, 10, 60, 40) - box(0, 19, 70, 21)) | box(80, 10, 90, 20)
    assert_alike(floor_of("town.osm", "--origin", ORIGIN), box(0, 0, 100, 60) - blocked, 0.03)
    assert check("town.osm")["warnings"] == []
    (warning,) = check("town.osm", "--obstacles", "building")["warnings"]
    assert "its water is not among the obstacles" in warning


def with_house():
    town = Osm()
    town.ring(10, 10, 30, 40, building="yes")
    return town


def assert_dry_ground(floor_of, tmp_path, town, water):
    (tmp_path / "town.osm").write_text(town.text(100, 60))
    dry = box(0, 0, 100, 60) - box(10, 10, 30, 40) - water
    assert_alike(floor_of("town.osm", "--origin", ORIGIN), dry, 0.04)


@pytest.mark.parametrize("southern_end", [-20, 6])
def test_the_sea_lies_to_the_right_of_the_coast(floor_of, tmp_path, southern_end):
    town = with_house()
    town.way([(50, 30), (70, 45), (70, 90)], natural="coastline")
    town.way([(60, southern_end), (60, 20), (50, 30)], natural="coastline")
    town.ring(80, 10, 90, 20, natural="coastline")
    town.ring(65, 50, 85, 54, man_made="pier")
    sea = Polygon([(60, 0), (60, 20), (50, 30), (70, 45), (70, 60), (100, 60), (100, 0)])
    assert_dry_ground(floor_of, tmp_path, town, sea - box(80, 10, 90, 20) - box(65, 50, 85, 54))


def test_a_coast_that_runs_the_other_way_has_the_sea_on_the_other_side(floor_of, tmp_path):
    town = with_house()
    town.way([(5, 900), (5, -3000)], natural="coastline")
    assert_dry_ground(floor_of, tmp_path, town, box(0, 0, 5, 60))


def test_a_coast_that_ends_in_the_middle_is_refused(refusal, check, tmp_path):
    town = with_house()
    town.way([(200, -20), (200, 200)], natural="coastline")
    (tmp_path / "town.osm").write_text(town.text(400, 400))
    assert "a shore ends at" in refusal("town.osm")
    assert check("town.osm", "--obstacles", "building")["pieces"] == 1


def test_a_lake_that_the_extract_cuts_lies_on_the_side_without_buildings(floor_of, tmp_path):
    town = with_house()
    shore = town.way([(120, -9), (40, -9), (40, 70), (120, 70)])
    island = town.ring(60, 10, 90, 40)
    town.multipolygon([(shore, "outer"), (999, "outer"), (island, "inner")], natural="water")
    town.way([(35, 20), (65, 20)], highway="footway", bridge="yes")
    lake = box(40, 0, 100, 60) - box(60, 10, 90, 40) - box(35, 19, 65, 21)
    assert_dry_ground(floor_of, tmp_path, town, lake)


def test_a_river_that_is_only_a_line_is_crossed_by_its_bridges(floor_of, check, tmp_path):
    town = with_house()
    town.way([(50, -5), (50, 65)], waterway="canal")
    town.way([(48, 30), (52, 30)], highway="footway", bridge="yes")
    town.way([(70, -5), (70, 20)], waterway="river", width="8")
    town.way([(70, 20), (70, 24)], waterway="river", tunnel="culvert")
    town.way([(70, 24), (70, 65)], waterway="river", width="8")
    town.ring(68, 24, 72, 70, natural="water")
    town.way([(90, -5), (90, 65)], waterway="stream")
    canal = box(48.5, 0, 51.5, 60) - box(40, 29, 60, 31)
    assert_dry_ground(floor_of, tmp_path, town, canal | box(66, 0, 74, 20) | box(68, 24, 72, 60))

    (warning,) = check("town.osm", "--obstacles", "building")["warnings"]
    advice = shlex.split(warning.rpartition(" give ")[2])
    assert check("town.osm", *advice)["area_m2"] == check("town.osm")["area_m2"]


def test_streets_are_widened_on_request(floor_of, refusal, tmp_path):
    town = Osm()
    town.way([(0, 10), (50, 10), (50, 40)], highway="footway")
    (tmp_path / "town.osm").write_text(town.text(100, 60))
    street = shapely.LineString([(0, 10), (50, 10), (50, 40)]).buffer(2)
    options = ["--select", "highway", "--origin", ORIGIN]
    assert_alike(floor_of("town.osm", *options, "--width", 4), street, 0.06)
    assert "--width" in refusal("town.osm", *options)


def test_a_building_that_the_extract_cuts_is_reported(check, tmp_path):
    town = Osm()
    town.ring(10, 10, 30, 25, building="yes")
    town.ring(50, 10, 70, 25, building="yes")
    del town.nodes[-1]
    (tmp_path / "town.osm").write_text(town.text(100, 60))
    report = check("town.osm")
    assert "way 2, some of whose nodes are not in the file" in report["warnings"][0]
    # The three corners that are known make half of it.
    assert report["area_m2"] == pytest.approx(100 * 60 - 300 - 150, rel=0.002)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.geojson", '{"type": "Polygon", "coordinates": [[[8, 49], [8.1', "Is it cut off?"),
        ("p.geojson", '{"type": "Topology"}', "GeoJSON does not have"),
        ("p.geojson", '{"type": "Polygon", "coordinates": [[8, 49]]}', "8 is no position"),
        ("p.osm", '<osm>\n<node id="1" lat="x" lon="8"/></osm>', "wrong format for coordinate"),
        ("p.osm", "<osm><way", "Is it cut off?"),
        ("p.osm", "<osm/>", "nothing that is drawn"),
        ("p.xml", "<geometry/>", "XML of <geometry>"),
        ("p.osm", "<osm>\n<way id='1'>\n</node></osm>", "p.osm:3: this is not valid"),
        ("p.osm", "<osm><remark>runtime error: out of memory</remark></osm>", "partial answer"),
        ("p.osm.pbf", "\0\0\0\r\n\tOSMHeader", "Is it cut off?"),
        ("p.osm.bz2", "BZh91AY", "damaged or cut off"),
        ("p.o5m", "", "osmium cat"),
    ],
)
def test_a_map_that_cannot_be_read_names_the_cause(refusal, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    assert message in refusal(name)


def test_all_levels_share_one_origin(check, tmp_path):
    levels = {-1: box(-400, 0, 5, 9), 0: box(0, 0, 40, 9), 3: box(0, 0, 9, 700)}
    rooms = [(shape, {"indoor": "room", "level": level}) for level, shape in levels.items()]
    (tmp_path / "p.geojson").write_text(geojson(*rooms))
    below, ground, above = (check("p.geojson", f"--level={level}") for level in levels)
    assert below["crs"] == ground["crs"] == above["crs"]
    assert above["bounds"][:2] == pytest.approx(ground["bounds"][:2], abs=0.001)


def fenced_town(**gate):
    town = Osm()
    town.ring(5, 5, 15, 15, building="yes")
    town.node((30, 20), **gate)
    town.way([(30, -5), (30, 20), (30, 45)], barrier="fence")
    return town


@pytest.mark.parametrize(
    ("tags", "width"),
    [
        ({"barrier": "gate"}, 2),
        ({"barrier": "full-height_turnstile", "width": "80 cm"}, 0.8),
        ({"barrier": "lift_gate", "access": "private", "foot": "yes", "width": "4,5"}, 4.5),
        ({"barrier": "gate", "width": "10'6\""}, 3.2),
        ({"barrier": "gate", "width": "wide"}, 2),
        ({"barrier": "gate", "foot": "no"}, 0),
        ({"barrier": "gate", "locked": "yes"}, 0),
        ({"barrier": "gate", "access": "private"}, 0),
    ],
)
def test_a_gate_is_as_wide_and_as_open_as_its_tags_say(floor_of, check, tmp_path, tags, width):
    (tmp_path / "town.osm").write_text(fenced_town(**tags).text(60, 40))
    assert check("town.osm")["pieces"] == (1 if width else 2)
    if width:
        gap = floor_of("town.osm", "--origin", ORIGIN) & shapely.LineString([(30, 1), (30, 39)])
        assert gap.length == pytest.approx(width, abs=0.03)


@pytest.mark.parametrize(
    ("building", "path", "pieces"),
    [
        ({}, {}, 2),
        ({"building": "bridge"}, {}, 1),
        ({"min_height": "4.5 m"}, {}, 1),
        ({"building:min_level": "1"}, {}, 1),
        ({}, {"tunnel": "yes"}, 1),
        ({}, {"covered": "arcade"}, 1),
        ({}, {"tunnel": "yes", "layer": "-1"}, 2),
        ({}, {"tunnel": "building_passage", "access": "private"}, 2),
    ],
)
def test_people_pass_under_buildings_and_through_them(check, tmp_path, building, path, pieces):
    town = Osm()
    town.ring(5, 5, 15, 15, building="yes")
    town.ring(25, -5, 35, 45, **{"building": "yes"} | building)
    town.way([(24, 20), (36, 20)], highway="footway", **path)
    (tmp_path / "town.osm").write_text(town.text(60, 40))
    assert check("town.osm")["pieces"] == pieces


SAVED_MAPS = {
    "town.osm.gz": lambda text: gzip.compress(text.encode()),
    "town.osm.bz2": lambda text: bz2.compress(text.encode()),
    "utf-16.osm": lambda text: text.replace('"1.0"', '"1.0" encoding="UTF-16"').encode("utf-16"),
    "nodes last.osm": lambda text: "\n".join(
        sorted(text.split("\n"), key=lambda line: line.startswith(("<node", "</osm")))
    ).encode(),
    "josm.osm": lambda text: text.replace(
        "</osm>",
        "<way id='9' action='delete' visible='true'><nd ref='-1'/><nd ref='-5'/>"
        "<tag k='barrier' v='wall'/></way><node id='77' action='delete' lat='0' lon='0'/></osm>",
    ).encode(),
}


@pytest.mark.parametrize("name", SAVED_MAPS)
def test_other_forms_of_an_extract_give_the_same(check, tmp_path, name):
    text = fenced_town(barrier="gate").text(60, 40)
    (tmp_path / "town.osm").write_text(text)
    (tmp_path / name).write_bytes(SAVED_MAPS[name](text))
    assert check(name) == check("town.osm")


def test_a_box_or_a_polygon_crops_a_town(floor_of, tmp_path):
    town = fenced_town(barrier="gate")
    town.ring(200, 200, 220, 220, building="yes")
    (tmp_path / "town.osm").write_text(town.text(300, 300))
    window = Polygon([(10, 2), (28, 2), (28, 30), (10, 20)])
    crop = ",".join(map(str, shapely.get_coordinates(on_earth(window)).flat))
    floor = floor_of("town.osm", "--origin", ORIGIN, "--crop", crop)
    assert_alike(floor, window - box(5, 5, 15, 15), 0.03)


def test_the_files_of_an_imdf_folder_are_read_together(vrimmel, check, refusal, tmp_path):
    def save(kind, *features):
        collection = json.loads(geojson(*features))
        for i, feature in enumerate(collection["features"]):
            feature |= {"feature_type": kind, "id": f"{kind}-{i}"}
        (tmp_path / f"venue/{kind}.geojson").write_text(json.dumps(collection))

    (tmp_path / "venue").mkdir()
    lower, upper = {"level_id": "level-1"}, {"level_id": "level-0"}
    save(
        "unit",
        (box(0, 0, 8, 9), lower | {"category": "office"}),
        (box(8, 0, 12, 9), lower | {"category": "walkway"}),
        (box(12, 0, 16, 9), lower | {"category": "walkway"}),
        (box(16, 0, 20, 9), lower | {"category": "opentobelow"}),
        (box(0, 0, 5, 5), upper | {"category": "room"}),
    )
    assert "level.geojson" in refusal("venue/unit.geojson", "--level", 0)
    save("level", (box(0, 0, 5, 5), {"ordinal": 2}), (box(0, 0, 20, 9), {"ordinal": -1}))
    save("opening", (shapely.LineString([(8, 7), (8, 8.5)]), lower))
    assert "--level=-1" in refusal("venue")
    assert check("venue", "--level", 2)["area_m2"] == pytest.approx(25, abs=0.01)
    options = ["--level=-1", "--origin", ORIGIN]
    assert check("venue/level.geojson", *options)["area_m2"] == pytest.approx(143, abs=0.2)
    path = vrimmel("path", "venue", *options, "--from", "4,1", "--to", "14,1", "--json").stdout
    assert max(y for _, y in json.loads(path)["points"]) == pytest.approx(7, abs=0.01)
