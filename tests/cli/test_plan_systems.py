"""Coordinate reference systems, and the GIS files that declare them."""

import json
import shutil
import subprocess

import pyproj
import pytest
from maps import ORIGIN, geojson, on_earth
from shapely import LineString, box


def in_system(crs, place, *shapes, name=None):
    local = f"+proj=tmerc +lon_0={place[0]} +lat_0={place[1]} +datum=WGS84"
    convert = pyproj.Transformer.from_crs(local, crs, always_xy=True).transform
    member = {"type": "name", "properties": {"name": name or crs}}
    return geojson(*[(shape, {}) for shape in shapes], convert=convert, crs=member)


@pytest.mark.parametrize(
    ("crs", "place", "name"),
    [
        ("EPSG:3857", (8.4, 49), "EPSG:900913"),
        ("EPSG:3857", (103.8, 1.3), "urn:ogc:def:crs:EPSG::102100"),
        ("EPSG:3395", (18, 69), None),
        ("EPSG:3035", (-9, 38.7), "http://www.opengis.net/def/crs/EPSG/0/3035"),
        ("EPSG:25832", (8.4, 49), "EPSG:25832+7837"),
        ("EPSG:2229", (-118.2, 34), None),
        ("EPSG:2180", (21, 52.2), None),
        ("EPSG:4277", (-0.1, 51.5), None),
        ("EPSG:4807", (2.3, 48.9), None),
        ("+proj=merc +lon_0=10 +ellps=GRS80 +units=ft", (11, 60), None),
    ],
)
def test_any_system_comes_out_in_true_metres_and_goes_back(check, tmp_path, crs, place, name):
    (tmp_path / "p.geojson").write_text(in_system(crs, place, box(-25, -10, 25, 10), name=name))
    report = check("p.geojson")
    assert report["area_m2"] == pytest.approx(1000, rel=0.002)
    left, bottom, right, top = report["bounds"]
    back = pyproj.Transformer.from_crs(report["crs"], "EPSG:4326", always_xy=True).transform
    assert back((left + right) / 2, (bottom + top) / 2) == pytest.approx(place, abs=3e-5)


def test_a_national_grid_keeps_its_coordinates(check, tmp_path):
    (tmp_path / "p.geojson").write_text(in_system("EPSG:25832", (9, 50), box(0, 0, 50, 20)))
    report = check("p.geojson")
    assert (report["crs"], report["bounds"][0]) == ("EPSG:25832", pytest.approx(500_000))


def test_what_is_in_no_known_system_needs_a_unit(check, refusal, tmp_path):
    plain = box(0, 0, 50, 20).__geo_interface__
    for members in ({}, {"crs": {"type": "name", "properties": {"name": "EPSG:999999"}}}):
        (tmp_path / "m.geojson").write_text(json.dumps(plain | members))
        assert "--unit m" in refusal("m.geojson")
        assert check("m.geojson", "--unit", "m")["area_m2"] == 1000


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:2263", "EPSG:32618"])
def test_shapes_and_starts_in_other_systems_land_on_the_plan(vrimmel, tmp_path, crs):
    place = (-74, 40.7)
    (tmp_path / "p.geojson").write_text(in_system(crs, place, box(0, 0, 50, 20)))
    (tmp_path / "e.geojson").write_text(in_system("EPSG:3857", place, box(45, 0, 50, 20)))
    (tmp_path / "s.toml").write_text("""format = 1
        geometry.walkable = "p.geojson"
        exit = [{ name = "out", area = "e.geojson" }]
        group = [{ starts = [[-73.99994, 40.70009]], speed = 1, goal = "out" }]""")
    done = vrimmel("run", "s.toml", "--summary", "-")
    assert "longitude and latitude are converted" in done.stderr
    assert json.loads(done.stdout)["simulated_s"] == pytest.approx(40, abs=0.5)


@pytest.fixture
def ogr2ogr(program, tmp_path):
    if not (program.parents[1] / "lib/vrimmel-gdal.so").exists() or not shutil.which("ogr2ogr"):
        pytest.skip("it was built without GDAL, or there is no ogr2ogr")
    return lambda *arguments: subprocess.run(["ogr2ogr", *arguments], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("name", "crs"),
    [
        ("p.shp", "EPSG:25832"),
        ("p.shp", "EPSG:4326"),
        ("p.gpkg", "EPSG:3857"),
        ("p.kml", "EPSG:4326"),
    ],
)
def test_gis_files_are_read(check, ogr2ogr, tmp_path, name, crs):
    (tmp_path / "p.geojson").write_text(geojson((box(0, 0, 50, 20) - box(9, 9, 19, 14), {})))
    ogr2ogr("-t_srs", crs, name, "p.geojson")
    report = check(name, "--origin", ORIGIN)
    assert report["area_m2"] == pytest.approx(950, abs=0.1)
    assert report["bounds"] == pytest.approx([0, 0, 50, 20], abs=0.01)


def test_the_layers_of_a_geopackage_are_chosen_by_name(check, refusal, ogr2ogr, tmp_path):
    layers = {
        "Plätze": box(0, 0, 50, 20),
        "stalls": box(5, 5, 9, 9),
        "fence": LineString([(30, -1), (30, 21)]),
    }
    for (layer, shape), crs in zip(
        layers.items(), ("EPSG:25832", "EPSG:4326", "EPSG:3857"), strict=True
    ):
        (tmp_path / "p.geojson").write_text(json.dumps(on_earth(shape).__geo_interface__))
        ogr2ogr("-append", "-t_srs", crs, "-nln", layer, "site.gpkg", "p.geojson")
    assert "layer=stalls" in refusal("site.gpkg")
    options = ["--select", "layer=plätze", "--obstacles", "layer=stalls", "--walls", "layer=fence"]
    report = check("site.gpkg", *options)
    assert (report["area_m2"], report["pieces"]) == (pytest.approx(983, abs=1), 2)
    (tmp_path / "cut.gpkg").write_bytes((tmp_path / "site.gpkg").read_bytes()[:5000])
    assert "GDAL cannot read it" in refusal("cut.gpkg")
