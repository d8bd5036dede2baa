"""`vrimmel init` on IFC and JuPedSim's XML: files made here, and those of the reference data."""

import json
import math
import os
import sys
import tomllib

import ifcopenshell.api as api
import numpy as np
import pytest
import shapely
from shapely import Polygon, affinity, box

pytestmark = pytest.mark.long
STOREY = 3.06


@pytest.fixture(autouse=True)
def this_python(monkeypatch):
    monkeypatch.setenv("VRIMMEL_PYTHON", sys.executable)


class Model:
    """Two storeys of 12 x 8 m with a door in the west. Every element is an upright prism."""

    def __init__(self, prefix=None, turn=0, shift=(0, 0), upper="first"):
        self.file = api.run("project.create_file")
        self.place = lambda shape: affinity.translate(affinity.rotate(shape, turn, (0, 0)), *shift)
        self.create("IfcProject")
        unit = api.run("unit.add_si_unit", self.file, unit_type="LENGTHUNIT", prefix=prefix)
        api.run("unit.assign_unit", self.file, units=[unit])
        self.context = api.run("context.add_context", self.file, context_type="Model")
        for name, height in (("ground", 0), (upper, STOREY)):
            matrix = np.eye(4)
            matrix[2, 3] = height
            storey = self.create("IfcBuildingStorey", name)
            api.run("geometry.edit_object_placement", self.file, product=storey, matrix=matrix)
            west = [box(-0.3, 0, 0, 3), box(-0.3, 4.2 if height == 0 else 3, 0, 8)]
            for wall in (
                *west,
                box(12, 0, 12.3, 8),
                box(-0.3, -0.3, 12.3, 0),
                box(-0.3, 8, 12.3, 8.3),
            ):
                self.add("IfcWall", wall, height, height + 2.8)
        self.add("IfcSlab", box(0, 0, 12, 8), -0.2, 0)
        self.add("IfcDoor", box(-0.3, 3, 0, 4.2), 0, 2.1, "front")

    def create(self, kind, name=None):
        return api.run("root.create_entity", self.file, ifc_class=kind, name=name)

    def add(self, kind, outline, base, top, name=None):
        """`top` is a height, or one for each corner of a convex outline."""
        ring = list(self.place(shapely.orient_polygons(outline)).exterior.coords)[:-1]
        count = len(ring)
        tops = np.broadcast_to(top, count)
        corners = [(*at, base) for at in ring] + [
            (*at, z) for at, z in zip(ring, tops, strict=True)
        ]
        faces = [list(range(count))[::-1], list(range(count, 2 * count))]
        faces += [[i, (i + 1) % count, count + (i + 1) % count, count + i] for i in range(count)]
        element = self.create(kind, name)
        shape = api.run(
            "geometry.add_mesh_representation",
            self.file,
            context=self.context,
            vertices=[[tuple(map(float, corner)) for corner in corners]],
            faces=[faces],
        )
        api.run("geometry.assign_representation", self.file, product=element, representation=shape)
        api.run("geometry.edit_object_placement", self.file, product=element)

    def with_u_stair(self):
        """18 risers, in two flights of 1.2 m with a landing."""
        self.add("IfcSlab", box(0, 0, 8, 8), STOREY - 0.2, STOREY)
        for step in range(8):
            low, high = 0.17 * (step + 1), 0.17 * (step + 10)
            x = 8 + 0.28 * step
            self.add("IfcStairFlight", box(x, 0, x + 0.3, 1.2), low - 0.05, low)
            x = 10.24 - 0.28 * step
            self.add("IfcStairFlight", box(x - 0.3, 1.4, x, 2.6), high - 0.05, high)
        self.add("IfcSlab", box(10.24, 0, 11.5, 2.6), 1.4, 1.53)
        return self

    def with_spiral(self, radius, degrees):
        def at(distance, step):
            angle = math.radians(step * degrees)
            return 9 + distance * math.cos(angle), 4 + distance * math.sin(angle)

        for step in range(17):
            tread = Polygon(
                [at(0.1, step), at(radius, step), at(radius, step + 1), at(0.1, step + 1)]
            )
            self.add("IfcStair", tread, 0.17 * step + 0.12, 0.17 * (step + 1))
        beyond = 17 + 50 / abs(degrees)
        arrival = Polygon([at(0.1, 17), at(2.9, 17), at(2.9, beyond), at(0.1, beyond)])
        self.add("IfcSlab", arrival, STOREY - 0.2, STOREY)
        for part in (box(0, 0, 7, 8), box(7, 0, 12, 2), box(7, 6, 12, 8), box(11, 2, 12, 6)):
            self.add("IfcSlab", part, STOREY - 0.2, STOREY)
        return self


@pytest.fixture
def empties(vrimmel, tmp_path):
    """Makes a scenario of a model, checks that everybody gets out, and returns its tables."""

    def run(model):
        if isinstance(model, Model):
            model.file.write(str(tmp_path / "model.ifc"))
        vrimmel("init", "model.ifc" if isinstance(model, Model) else model, "-o", "model.toml")
        summary = json.loads(vrimmel("run", "model.toml", "--summary", "-").stdout)
        tables = tomllib.loads((tmp_path / "model.toml").read_text())
        assert summary["arrived"] == sum(group["count"] for group in tables["group"]) > 0
        return tables

    return run


def peopled_floors(tables):
    return [group["floor"] for group in tables["group"]]


@pytest.mark.parametrize(
    "placed",
    [{}, {"prefix": "MILLI", "turn": 33, "shift": (512_000, 5_403_000)}],
    ids=["plain", "far"],
)
def test_a_stair_is_measured_in_any_unit_and_place(empties, placed):
    tables = empties(Model(**placed).with_u_stair())
    floors = {floor["name"]: floor for floor in tables["floor"]}
    assert [floor["elevation"] for floor in floors.values()] == pytest.approx([0, STOREY, 1.53])
    assert shapely.from_wkt(floors["first"]["walkable"]).area == pytest.approx(64, abs=0.3)
    assert peopled_floors(tables) == ["ground", "first"]
    assert [way_out["name"] for way_out in tables["exit"]] == ["front"]
    assert len(tables["stair"]) == 2
    for flight in tables["stair"]:
        bottom, top = (shapely.from_wkt(flight[end]["edge"]) for end in ("bottom", "top"))
        assert (bottom.length, top.length) == pytest.approx((1.2, 1.2), abs=0.01)
        assert bottom.distance(top) == pytest.approx(2.24, abs=0.04)


@pytest.mark.parametrize(("radius", "degrees"), [(0.85, 22.5), (1.3, 15), (1.0, -20)])
def test_a_spiral_stair_is_walked(empties, radius, degrees):
    assert peopled_floors(empties(Model().with_spiral(radius, degrees))) == ["ground", "first"]


def test_a_ramp_is_a_ramp(empties):
    model = Model()
    model.add("IfcSlab", box(0, 2, 12, 8), STOREY - 0.2, STOREY)
    model.add("IfcSlab", box(10.5, 0, 12, 2), STOREY - 0.2, STOREY)
    slope = Polygon([(1.5, 0), (10.5, 0), (10.5, 1.5), (1.5, 1.5)])
    model.add("IfcRampFlight", slope, -0.1, [0, STOREY, STOREY, 0], "slope")
    tables = empties(model)
    assert [ramp["name"] for ramp in tables["ramp"]] == ["slope"]
    assert peopled_floors(tables) == ["ground", "first"]


def test_a_stair_without_treads_is_named(empties, tmp_path):
    model = Model().with_u_stair()
    slope = Polygon([(11.5, 8), (8, 8), (8, 7), (11.5, 7)])
    model.add("IfcStair", slope, -0.1, [0, STOREY, STOREY, 0], "sketch")
    assert len(empties(model)["stair"]) == 2
    assert '# Left out: "sketch", in which no treads' in (tmp_path / "model.toml").read_text()


def test_names_stay_text_and_a_floor_without_a_way_out_is_named(empties, tmp_path):
    model = Model(upper='Étage "1"\n[[exit]] \\')
    model.add("IfcSlab", box(0, 0, 12, 8), STOREY - 0.2, STOREY)
    tables = empties(model)
    assert (peopled_floors(tables), len(tables["exit"])) == (["ground"], 1)
    assert '# Left out: the floor "Étage "1" [[exit]] \\"' in (tmp_path / "model.toml").read_text()


@pytest.mark.parametrize(
    ("name", "elevations", "flights"),
    [
        ("AC20-FZK-Haus.ifc", [0, 2.7], 3),
        ("duplex.ifc", [0, 3.1], 2),
        ("AC20-Institute-Var-2.ifczip", [-3, 0, 3, 6, 9], 12),
    ],
)
def test_a_reference_model_empties(empties, reference_data, name, elevations, flights):
    tables = empties(reference_data / "ifc" / name)
    peopled = [one["elevation"] for one in tables["floor"] if one["name"] in peopled_floors(tables)]
    assert (peopled, len(tables["stair"])) == (elevations, flights)


@pytest.mark.parametrize("name", ["model.ifc", "model.ifczip"])
@pytest.mark.parametrize("text", ["", "a,b\n1,2\n", "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(("])
def test_a_damaged_model_is_refused(vrimmel, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert f"error: {name}: it cannot be read as IFC" in vrimmel("init", name, status=2).stderr
    assert not (tmp_path / "model.toml").exists()


def jupedsim_geometry(kind="stair", slope="0.5"):
    """A room 4 m wide, two slopes in a row of 3 m each, and a room that leads outside."""

    def vertices(*points):
        return "".join(f'<vertex px="{x}" py="{y}"/>' for x, y in points)

    def subroom(number, kind, plane, *walls):
        polygons = "".join(f"<polygon>{vertices(*wall)}</polygon>" for wall in walls)
        keys = f'id="{number}" class="{kind}" A_x="{plane[0]}" B_y="0" C_z="{plane[1]}"'
        return f"<subroom {keys}>{polygons}</subroom>"

    parts = [
        subroom(0, "subroom", (0, 0), [(0, 1), (0, 0), (-8, 0), (-8, 4), (0, 4), (0, 3)]),
        subroom(1, kind, (slope, 0), [(0, 1), (3, 1)], [(0, 3), (3, 3)]),
        subroom(2, kind, (slope, 0), [(3, 1), (6, 1)], [(3, 3), (6, 3)]),
        subroom(3, "subroom", (0, 3), [(6, 1), (12, 1)], [(6, 3), (12, 3)]),
        *(
            f'<crossing id="{i}" subroom1_id="{i}" subroom2_id="{i + 1}">'
            f"{vertices((3 * i, 1), (3 * i, 3))}</crossing>"
            for i in range(3)
        ),
    ]
    way_out = 'id="1" caption="street" room1_id="0" subroom1_id="3" room2_id="-1" subroom2_id="-1"'
    return (
        f'<geometry unit="m"><rooms><room id="0" caption="hall">{"".join(parts)}</room></rooms>'
        f"<transition {way_out}>{vertices((12, 1), (12, 3))}</transition></geometry>"
    )


@pytest.mark.parametrize(("kind", "table"), [("stair", "stair"), ("escalator_up", "escalator")])
def test_the_planes_of_jupedsim_give_the_heights(empties, tmp_path, kind, table):
    (tmp_path / "hall.xml").write_text(jupedsim_geometry(kind))
    tables = empties("hall.xml")
    assert [floor["elevation"] for floor in tables["floor"]] == [0, 1.5, 3]
    assert (len(tables[table]), peopled_floors(tables)) == (2, ["0 m", "3 m"])
    assert shapely.from_wkt(tables["floor"][0]["walkable"]).area == pytest.approx(32, abs=0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (jupedsim_geometry(slope="0,5"), 'a <subroom> has A_x="0,5"'),
        (jupedsim_geometry().replace('px="-8" py="4"', 'px="nan" py="4"'), 'has px="nan"'),
        (jupedsim_geometry().replace('subroom2_id="3"', 'subroom2_id="9"'), "the crossing 2 needs"),
        (jupedsim_geometry().replace('"-1"', '"0"'), "no transition leads outside"),
        (jupedsim_geometry().replace('<vertex px="0" py="1"/>', "", 1), "enclose no ground"),
        ("<geometry>\n\n<rooms a='1'b='2'/></geometry>", "line 3"),
    ],
    ids=["comma", "nan", "unknown subroom", "no exit", "gap", "malformed"],
)
def test_a_faulty_geometry_is_refused(vrimmel, tmp_path, text, message):
    (tmp_path / "hall.xml").write_text(text)
    assert message in vrimmel("init", "hall.xml", status=2).stderr


@pytest.mark.parametrize(
    ("name", "flights"),
    [
        ("levels/two_stairs.xml", 2),
        ("levels/rimea8_three_storeys.xml", 4),
        ("levels/rimea13_stair.xml", 1),
        ("geometry/berlin_u8_u9_station.xml", 33),
    ],
)
def test_a_reference_geometry_empties(empties, reference_data, name, flights):
    assert len(empties(reference_data / name)["stair"]) == flights


def test_without_ifcopenshell_the_error_says_how_to_install_it(vrimmel, tmp_path):
    (tmp_path / "model.ifc").write_text("")
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    done = vrimmel("init", "model.ifc", status=1, env={**os.environ, "VRIMMEL_PYTHON": str(bare)})
    assert "-m pip install ifcopenshell" in done.stderr
