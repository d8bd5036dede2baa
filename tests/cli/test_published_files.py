"""Files that architects, mappers, robot builders and researchers have published."""

import json
import shlex

import pyproj
import pytest
import shapely


@pytest.fixture
def files(reference_data):
    return reference_data / "users-files"


@pytest.mark.parametrize(
    ("name", "people", "seconds"),
    [("pathfinder.csv", 150, 138.775), ("postvis.traj", 20, 24.9), ("crowdit.csv.gz", 20, 34)],
)
def test_other_simulators_exports_need_no_option(vrimmel, files, name, people, seconds):
    measures = json.loads(vrimmel("measure", files / name, "--json").stdout)
    assert measures["people"] == people
    assert measures["duration_s"] == pytest.approx(seconds, abs=0.1)


def test_a_robots_map_is_its_free_space(check, files):
    report = check(files / "map.yaml")
    assert report["area_m2"] == pytest.approx(19.8, rel=0.01)
    assert report["bounds"] == pytest.approx([-2.85, -2.5, 2.6, 2.5], abs=0.06)


def test_the_levels_of_a_campus_are_kept_apart(check, refusal, files):
    campus = files / "demo-map.geojson"
    assert "it has the levels 0" in refusal(campus)
    features = json.loads(campus.read_text())["features"]
    for level in range(3):
        units = [
            shapely.geometry.shape(feature["geometry"]).buffer(0)
            for feature in features
            if (feature["properties"]["level_id"] or 0) == level
        ]
        area = abs(pyproj.Geod(ellps="WGS84").geometry_area_perimeter(shapely.union_all(units))[0])
        assert check(campus, "--level", level)["area_m2"] == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize(("name", "area"), [("mixedusage.dxf", 930), ("wrld-cad.dxf", 1000)])
def test_the_advice_for_an_office_gives_one_floor(check, refusal, files, name, area):
    advice = shlex.split(refusal(files / name).rpartition(", as in ")[2])
    report = check(files / name, *advice)
    assert report["area_m2"] == pytest.approx(area, rel=0.1)
    assert sum(part["area_m2"] for part in report["cut_off"]) < 0.05 * area


@pytest.mark.long
def test_a_city_centre_goes_from_init_to_a_run(vrimmel, files):
    vrimmel("init", files / "Helsinki.osm.pbf", "-o", "s.toml")
    summary = json.loads(vrimmel("run", "s.toml", "--summary", "-").stdout)
    assert summary["arrived"] == summary["agents"] == 100
