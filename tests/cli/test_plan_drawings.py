"""Drawings as architects make them: on sheets, with doors, furniture and doubtful units."""

import itertools
import math
import re
import shlex
import tomllib

import ezdxf
import pytest
from shapely import box
from shapes import assert_alike, corners


class Drawing:
    """Lengths are given in metres, and drawn in a unit of `per_metre`."""

    def __init__(self, folder, per_metre=1, declared=6, version="R2010"):
        self.document = ezdxf.new(version, units=declared)
        self.space = self.document.modelspace()
        self.folder, self.per_metre = folder, per_metre

    def scaled(self, point):
        return tuple(self.per_metre * value for value in point)

    def box(self, *bounds, layer="0"):
        points = map(self.scaled, corners(*bounds))
        self.space.add_lwpolyline(points, close=True, dxfattribs={"layer": layer})

    def lines(self, *points, layer="0"):
        for start, end in itertools.pairwise(points):
            self.space.add_line(self.scaled(start), self.scaled(end), dxfattribs={"layer": layer})

    def door(self, hinge, degrees, width=0.9, layer="A-DOOR", mirrored=False):
        """The doorway runs from the hinge in that direction."""
        if "single" not in self.document.blocks:
            block = self.document.blocks.new("single")
            block.add_lwpolyline(corners(0, 0, 0.05, 1), close=True)
            block.add_arc((0, 0), 1, 0, 90)
        size = width * self.per_metre
        placing = {"rotation": degrees, "xscale": size, "yscale": -size if mirrored else size}
        self.space.add_blockref("single", self.scaled(hinge), placing | {"layer": layer})

    def two_rooms(self, layer="0", gap=0.9):
        """A building of 16 by 9 m, with a doorway in its partition."""
        self.lines((0, 0), (16, 0), (16, 9), (0, 9), (0, 0), layer=layer)
        self.lines((7, 0), (7, 4), layer=layer)
        self.lines((7, 4 + gap), (7, 9), layer=layer)
        return self

    def save(self, name="plan.dxf"):
        self.document.saveas(self.folder / name)
        return name


@pytest.fixture
def new(tmp_path):
    return lambda *arguments, **options: Drawing(tmp_path, *arguments, **options)


def advice_in(message):
    return shlex.split(message.rpartition(", as in ")[2])


def area_of_building(report):
    assert (report["pieces"], report["cut_off"]) == (1, [])
    return report["area_m2"]


BUILDING = pytest.approx(144, rel=0.015)


@pytest.mark.parametrize(
    ("per_metre", "declared", "sheet"),
    [(1, 6, (42, 29.7)), (1000, 4, (29.7, 21)), (100, 5, (21, 29.7))],
)
def test_a_sheet_of_paper_is_not_the_floor(check, new, per_metre, declared, sheet):
    drawing = new(per_metre, declared).two_rooms()
    right, top = sheet[0] - 2, sheet[1] - 6
    drawing.box(-2, -6, right, top)
    drawing.box(-1.5, -5.5, right - 0.5, top - 0.5)
    drawing.lines((right - 9, -5.5), (right - 9, -2), (right - 0.5, -2))
    drawing.box(right - 8, -5, right - 6, -3)
    report = check(drawing.save())
    assert area_of_building(report) == BUILDING
    (dropped,) = report["dropped"]
    assert dropped["area_m2"] == pytest.approx(math.prod(sheet) - 144, rel=0.01)
    assert report["warnings"] == []


def test_a_frame_of_any_size_is_dropped_with_a_way_back(check, new):
    drawing = new().two_rooms()
    drawing.box(-5, -7, 26, 15)
    report = check(drawing.save())
    assert area_of_building(report) == BUILDING
    crop = report["warnings"][0].rpartition("give ")[2]
    assert check("plan.dxf", crop)["area_m2"] == pytest.approx(31 * 22 - 144, rel=0.01)


@pytest.mark.parametrize("degrees", [0, 17, 45])
def test_a_frame_is_dropped_around_a_turned_building_with_grid_lines(check, new, degrees):
    drawing = new()
    drawing.lines(*corners(0, 0, 20, 10), (0, 0), layer="A-WALL")
    drawing.lines((10, 0), (10, 6), layer="A-WALL")
    drawing.lines((5, -2), (5, 12), layer="A-GRID")
    for entity in drawing.space:
        entity.rotate_z(math.radians(degrees))
    drawing.box(-15, -9, 29, 27)
    assert check(drawing.save())["area_m2"] == pytest.approx(200, rel=0.02)


@pytest.mark.parametrize(
    "solids", [[(5, 5, 20, 12)], [(4, 4, 6, 6), (12, 9, 13, 10), (22, 13, 25, 16)]]
)
def test_a_hall_with_a_stage_or_columns_is_no_sheet(check, new, solids):
    drawing = new()
    drawing.box(0, 0, 30, 20)
    for solid in solids:
        drawing.box(*solid)
    assert check(drawing.save())["area_m2"] == 600 - sum(box(*solid).area for solid in solids)


@pytest.mark.parametrize("hide", ["freeze", "off"])
def test_hidden_layers_count_only_by_their_name(check, new, hide):
    drawing = new()
    drawing.box(0, 0, 30, 20, layer="Plan")
    drawing.box(2, 2, 6, 6, layer="Old")
    getattr(drawing.document.layers.add("Old"), hide)()
    assert check(drawing.save())["area_m2"] == 600
    assert check("plan.dxf", "--select", "*")["area_m2"] == 600
    assert check("plan.dxf", "--select", "plan", "--obstacles", "old")["area_m2"] == 584


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("gap", [0, 0.9])
@pytest.mark.parametrize("layer", ["A-WALL", "A-DOOR"])
def test_a_door_block_opens_its_wall(check, new, mirrored, gap, layer):
    drawing = new(1000, 4).two_rooms("A-WALL", gap)
    drawing.door((7, 4), 90, layer=layer, mirrored=mirrored)
    report = check(drawing.save())
    assert area_of_building(report) == BUILDING
    (door,) = report["doors"]
    assert sorted(door["line"][1::2]) == pytest.approx([4, 4.9])
    assert not door["leads_outside"]


def test_a_door_in_one_polyline_and_a_sliding_door_are_found(check, new):
    drawing = new().two_rooms("Walls", gap=0)
    drawing.lines((12, 0), (12, 9), layer="Walls")
    swing = [(7, 2, 0), (8, 2, math.tan(math.pi / 8)), (7, 3, 0)]
    drawing.space.add_lwpolyline(swing, "xyb", dxfattribs={"layer": "Walls"})
    drawing.document.blocks.new("Sliding door").add_lwpolyline(
        corners(0, -0.05, 1.6, 0.05), close=True
    )
    drawing.space.add_blockref("Sliding door", (12, 3), {"rotation": 90, "layer": "Walls"})
    report = check(drawing.save())
    assert area_of_building(report) == BUILDING
    assert len(report["doors"]) == 2


def test_a_rounded_corner_and_a_quarter_disc_are_no_doors(check, new):
    drawing = new()
    quarter = math.tan(math.pi / 8)
    drawing.space.add_lwpolyline(
        [(0, 0, 0), (19, 0, quarter), (20, 1, 0), (20, 10, 0), (0, 10, 0)], "xyb", close=True
    )
    drawing.space.add_lwpolyline([(5, 5, 0), (6, 5, quarter), (5, 6, 0)], "xyb", close=True)
    report = check(drawing.save())
    assert report["doors"] == []
    assert report["area_m2"] == pytest.approx(199, abs=0.02)


@pytest.mark.parametrize("entrance", [1.2, 2.9, 3.3, 5, 7.5])
def test_an_entrance_of_any_width_is_square_and_keeps_its_room(floor_of, new, entrance):
    drawing = new()
    drawing.lines((12, 0), (0, 0), (0, 12), (22, 12), (22, 0), (12 + entrance, 0), layer="Wall")
    drawing.lines((10, 0), (10, 5), layer="Wall")
    drawing.lines((10, 6), (10, 12), layer="Wall")
    floor = floor_of(drawing.save())
    assert floor.covers(box(12.05, 0.01, 11.95 + entrance, 3))
    assert_alike(floor, box(0, 0, 22, 12), 0.04)


def test_a_recess_stays_outside_and_is_named(check, new):
    drawing = new()
    outline = [(0, 0), (8, 0), (8, 7), (14, 7), (14, 0), (22, 0), (22, 12), (0, 12), (0, 0)]
    drawing.lines(*outline)
    report = check(drawing.save(), "--walls", "*")
    assert report["area_m2"] == pytest.approx(222, rel=0.015)
    assert report["dropped"][0]["area_m2"] == pytest.approx(42, rel=0.03)


def test_init_takes_the_outer_doors_for_exits(vrimmel, new):
    drawing = new(1000, 4)
    drawing.lines((3, 0), (0, 0), (0, 9), (16, 9), (16, 0), (4.8, 0), layer="A-WALL")
    drawing.door((3, 0), 0)
    drawing.door((4.8, 0), 180, mirrored=True)
    drawing.box(8, 4, 10, 5, layer="A-FURN")
    scenario = tomllib.loads(vrimmel("init", drawing.save(), "-o", "-").stdout)
    assert [each["name"] for each in scenario["exit"]] == ["door-1"]
    vrimmel("init", "plan.dxf")
    assert re.search(r'"door-1" is 1\.[78]\d m wide', vrimmel("check", "plan.toml").stdout)
    vrimmel("run", "plan.toml")


@pytest.mark.parametrize("with_swing", [False, True])
@pytest.mark.parametrize(
    ("per_metre", "declared", "unit"),
    [(1, 4, "m"), (100, 4, "cm"), (1 / 0.0254, 4, "in"), (1000, 6, "mm"), (1 / 0.3048, 4, "ft")],
)
def test_the_advised_unit_suits_the_doors(
    check, refusal, new, per_metre, declared, unit, with_swing
):
    drawing = new(per_metre, declared).two_rooms()
    if with_swing:
        drawing.door((7, 4), 90)
    assert advice_in(refusal(drawing.save())) == ["--unit", unit]
    assert area_of_building(check("plan.dxf", "--unit", unit)) == BUILDING


def test_doors_show_up_a_unit_that_the_size_does_not(check, refusal, new):
    drawing = new(1 / 0.3048, 6).two_rooms()
    drawing.door((7, 4), 90)
    assert "with doors 2.95 m wide" in refusal(drawing.save())
    assert "which is doubtful" in check(new(100, 6).two_rooms().save())["warnings"][0]


@pytest.mark.parametrize(
    "layers", [("Wände", "Stützen"), ("A-WALL-FULL", "S-COLS"), ("L12", "L7"), ("Стены", "Колонны")]
)
def test_advice_is_tried_first_and_settles_layers_and_unit_at_once(check, refusal, new, layers):
    drawing = new(100, 4).two_rooms(layers[0])
    drawing.box(3, 3, 3.4, 3.4, layer=layers[1])
    drawing.box(-8, -6, 30, 20, layer="A-ANNO-TTLB")
    drawing.box(1, 1, 2, 2, layer="A-FLOR")
    drawing.lines((-3, 4), (20, 4), layer="A-GRID")
    advice = advice_in(refusal(drawing.save()))
    assert area_of_building(check("plan.dxf", *advice)) == BUILDING


def test_a_refusal_draws_the_layers_and_lists_them_all(vrimmel, new, tmp_path):
    drawing = new()
    names = [f"{start}-{i}" for start in ("E-LITE", "M-DUCT", "Q") for i in range(50)]
    for i, name in enumerate(names):
        drawing.lines((i, 0), (i, 5), layer=name)
    message = vrimmel("check", drawing.save(), "--svg", "layers.svg", status=2).stderr
    groups = re.findall(r"([\w-]+)\{(.*?)\}", message)
    assert {start + end for start, ends in groups for end in ends.split(", ")} == set(names)
    assert (tmp_path / "layers.svg").read_text().count('id="layer-') == len(names)


def test_one_storey_is_cropped_from_a_sheet(vrimmel, check, refusal, new, tmp_path):
    drawing = new(1000, 4).two_rooms()
    drawing.box(20, 0, 30, 9)
    assert check(drawing.save())["pieces"] == 2
    assert area_of_building(check("plan.dxf", "--crop=-500,-500,17000,9500")) == BUILDING
    corner = check("plan.dxf", "--crop", "20000,0,26000,0,20000,6000", "--svg", "plan.svg")
    assert corner["area_m2"] == 18
    assert 'id="dropped-' in (tmp_path / "plan.svg").read_text()
    assert "Those reach from (0, 0) to (30000, 9000)" in refusal("plan.dxf", "--crop=-9,-9,-1,-1")
    vrimmel("init", "plan.dxf", "--crop", "19000,0,31000,9000")
    assert check("plan.toml")["area_m2"] == 90


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Podłoga"), ("cp1253", "Δάπεδο"), ("cp932", "床"), ("gbk", "地板")],
)
def test_the_code_page_is_honoured(check, new, encoding, name):
    drawing = new(version="R2000")
    drawing.document.encoding = encoding
    drawing.box(0, 0, 30, 20, layer=name)
    drawing.box(40, 0, 50, 20, layer="other")
    assert check(drawing.save(), "--select", name.upper())["area_m2"] == 600


def test_an_external_reference_is_named(check, refusal, new):
    drawing = new()
    drawing.document.add_xref_def("shell.dwg", "shell")
    drawing.space.add_blockref("shell", (0, 0), {"layer": "Xref"})
    assert "it refers to shell.dwg" in refusal(drawing.save())
    drawing.box(0, 0, 30, 20)
    assert "it refers to shell.dwg" in check(drawing.save())["warnings"][0]
