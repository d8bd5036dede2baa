"""ezdxf writes the drawings, and says independently where their curves and blocks lie."""

import math
import random

import ezdxf
import ezdxf.disassemble
import ezdxf.path
import pytest
from ezdxf.xclip import XClip
from shapely import Point, Polygon, box, unary_union
from shapes import assert_alike, corners, wall_along

HALL = box(0, 0, 30, 20)
CURVED = 0.008  # Chords stray up to 5 mm, and corners are rounded to the millimetre.


def drawing(version="R2018", units=6, hall="jps-walkablearea"):
    document = ezdxf.new(version, units=units) if version != "R12" else ezdxf.new(version)
    if hall:
        add_box(document.modelspace(), 0, 0, 30, 20, layer=hall)
    return document


def add_box(layout, *box, **attributes):
    return layout.add_polyline2d(corners(*box), close=True, dxfattribs=attributes)


def area_within(entity):
    curve = entity if entity.dxftype() == "SPLINE" else ezdxf.path.make_path(entity)
    return Polygon([(v.x, v.y) for v in curve.flattening(0.0002, 64)])


@pytest.fixture
def saved(tmp_path):
    def save(document, name="plan.dxf"):
        document.saveas(tmp_path / name)
        return name

    return save


CURVES = {
    "bulges": lambda m, a: m.add_lwpolyline(
        [(5, 5, 0.5), (12, 5, 0), (12, 11, -0.3), (5, 11, 1)], "xyb", close=True, dxfattribs=a
    ),
    "two half circles": lambda m, a: m.add_polyline2d(
        [(5, 9, 1), (11, 9, 1)], "xyb", close=True, dxfattribs=a
    ),
    "circle": lambda m, a: m.add_circle((9, 8), 3.5, dxfattribs=a),
    "ellipse": lambda m, a: m.add_ellipse((12, 9), (5, 2), 0.4, dxfattribs=a),
    "mirrored": lambda m, a: m.add_lwpolyline(
        [(-5, 5, 0.4), (-12, 5, 0), (-9, 11, 0)],
        "xyb",
        close=True,
        dxfattribs=a | {"extrusion": (0, 0, -1)},
    ),
    "spline": lambda m, a: m.add_rational_spline(
        [(5, 5), (12, 2), (18, 9), (11, 15), (3, 11), (5, 5)], [1, 2, 1, 3, 1, 1], dxfattribs=a
    ),
    "solid": lambda m, a: m.add_solid([(5, 5), (9, 5), (4, 9), (11, 10)], dxfattribs=a),
    "in space": lambda m, a: m.add_polyline3d(
        [(5, 5, 1), (9, 5, 2), (7, 9, 0)], close=True, dxfattribs=a
    ),
}


@pytest.mark.parametrize("kind", CURVES)
def test_a_closed_curve_is_an_obstacle_where_ezdxf_has_it(floor_of, saved, kind):
    document = drawing()
    entity = CURVES[kind](document.modelspace(), {"layer": "jps-obstacles"})
    assert_alike(floor_of(saved(document)), HALL - area_within(entity), CURVED)


def test_a_hatch_is_bounded_by_its_edges(floor_of, saved):
    document = drawing()
    edges = document.modelspace().add_hatch(dxfattribs={"layer": "jps-obstacles"}).paths
    path = edges.add_edge_path()
    path.add_line((12, 8), (6, 8))
    path.add_arc((9, 8), 3, 0, 180, ccw=False)
    expected = Point(9, 8).buffer(3, 64) & box(0, 8, 30, 20)
    assert_alike(floor_of(saved(document)), HALL - expected, CURVED)


def test_nested_blocks_are_turned_scaled_mirrored_and_repeated(floor_of, saved):
    document = drawing()
    post = document.blocks.new("Post", base_point=(1, 1))
    post.add_lwpolyline([(1, 1, 0), (2, 1, 0.3), (1, 1.7, 0)], "xyb", close=True)
    pair = document.blocks.new("Pair")
    pair.add_blockref("Post", (0, 0))
    pair.add_blockref("post", (3, 0), dxfattribs={"rotation": 90})
    space, solid = document.modelspace(), {"layer": "jps-obstacles"}
    space.add_blockref("Pair", (8, 4), dxfattribs=solid | {"rotation": 30, "xscale": -1})
    space.add_blockref("Pair", (15, 3), dxfattribs=solid).set_scale(2)
    space.add_blockref("Post", (9, 10), dxfattribs=solid | {"rotation": 10}).grid((2, 4), (3, 2.5))
    posts = list(ezdxf.disassemble.recursive_decompose(space.query("INSERT")))
    assert len(posts) == 12
    expected = HALL - unary_union([area_within(entity) for entity in posts])
    assert_alike(floor_of(saved(document)), expected, CURVED)


def test_loose_lines_and_arcs_in_any_order_become_outlines_and_walls(floor_of, check, saved):
    document = drawing(hall=None)
    space = document.modelspace()
    lines = [((0, 0), (20, 0)), ((0, 10), (20, 10)), ((0, 0.003), (0, 10)), ((8, 0), (8, 7))]
    column = corners(12, 4, 14, 6)
    lines += zip(column, column[1:] + column[:1], strict=True)
    random.Random(1).shuffle(lines)
    for start, end in lines:
        space.add_line(start, end)
    space.add_arc((20, 5), 5, 270, 90)
    space.add_text("Hall")
    document.paperspace().add_line((-50, -50), (90, 90))
    expected = box(0, 0, 20, 10) | Point(20, 5).buffer(5, 64)
    expected = expected - Polygon(column) - wall_along((8, 0), (8, 7))
    assert_alike(floor_of(saved(document)), expected, CURVED)
    (repair,) = check("plan.dxf")["repairs"]
    assert repair == "2 loose ends joined to the nearest line, the first at (0, 0)"


def test_a_polyline_with_a_width_is_a_wall_of_that_width(floor_of, saved):
    document = drawing(hall="Floor")
    line = [(5, 5), (15, 5), (15, 12)]
    document.modelspace().add_lwpolyline(line, dxfattribs={"layer": "W", "const_width": 0.4})
    document.modelspace().add_line((20, 3), (20, 9), dxfattribs={"layer": "W"})
    walls = wall_along(*line, thickness=0.4) | wall_along((20, 3), (20, 9), thickness=0.2)
    options = ["--select", "floor", "--walls", "w", "--wall-thickness", 0.2]
    assert_alike(floor_of(saved(document), *options), HALL - walls)


def test_walls_alone_enclose_a_floor_and_doors_open_them(check, saved):
    document = drawing(hall="A-WALL")
    space = document.modelspace()
    space.add_line((10, 0), (10, 20), dxfattribs={"layer": "A-WALL"})
    space.add_point((10, 8), dxfattribs={"layer": "A-DOOR"})
    assert check(saved(document), "--walls", "*wall")["pieces"] == 2
    joined = check("plan.dxf", "--walls", "*wall", "--openings", "a-door")
    assert (joined["pieces"], joined["cut_off"]) == (1, [])
    assert joined["area_m2"] == pytest.approx(600, rel=0.01)


@pytest.mark.parametrize(("units", "metres"), [(1, 0.0254), (2, 0.3048), (4, 0.001), (5, 0.01)])
def test_the_declared_unit_counts(check, saved, units, metres):
    document = drawing(units=units, hall=None)
    document.modelspace().add_circle((0, 0), 10 / metres)
    assert check(saved(document))["area_m2"] == pytest.approx(100 * math.pi, rel=0.001)


def test_a_unit_in_doubt_is_asked_for(check, refusal, saved):
    message = refusal(saved(drawing(units=4)))
    assert "declares mm, and so would measure 0.03 by 0.02 m" in message
    assert "--unit m" in message
    assert check("plan.dxf", "--unit", "m")["area_m2"] == 600
    assert check("plan.dxf", "--scale", 0.5)["area_m2"] == 150
    assert "declares no unit" in check(saved(drawing("R12")))["warnings"][0]


@pytest.mark.parametrize("version", ["R2000", "R2018"])
def test_layers_in_doubt_are_listed_with_the_option_to_give(
    check, refusal, saved, tmp_path, version
):
    document = drawing(version, hall="Fußboden")
    add_box(document.modelspace(), 1, 1, 3, 3, layer="Stützen 柱")
    message = refusal(saved(document))
    assert '"Fußboden" (1 outline), "Stützen 柱" (1 outline)' in message
    assert "--select 'Fußboden'" in message
    assert 'nothing matches "Boden"' in refusal("plan.dxf", "--select", "Boden")
    assert check("plan.dxf", "--select", "Fußboden", "--obstacles", "St*")["area_m2"] == 596
    (tmp_path / "s.toml").write_text('format = 1\ngeometry.walkable = "plan.dxf"')
    assert '{ file = "plan.dxf", select = "Fußboden", obstacles = "Stützen 柱" }' in refusal(
        "s.toml"
    )


def test_an_outline_with_a_wide_gap_is_not_taken_for_its_columns(check, refusal, saved):
    document = drawing(hall=None)
    document.modelspace().add_lwpolyline([*corners(0, 0, 30, 20), (0, 0.3)])
    add_box(document.modelspace(), 5, 5, 9, 9)
    assert "do not close around a floor" in refusal(saved(document))
    assert check("plan.dxf", "--tolerance", 0.4)["area_m2"] == pytest.approx(584)


def poking_core(document):
    add_box(document.modelspace(), 5, -0.01, 8, 3, layer="Fläche")


def upper_storey(document):
    add_box(document.modelspace(), 5, 5, 15, 15, layer="Fläche", elevation=(0, 0, 3.5))


def frozen_layer(document):
    document.layers.add("Columns").freeze()


def library_block(document, layer="geometry"):
    add_box(document.blocks.new("column"), 0, 0, 1, 1, layer=layer)
    return document.modelspace().add_blockref("column", (9, 9), dxfattribs={"layer": "Columns"})


def clipped_block(document):
    XClip(library_block(document, "0")).set_block_clipping_path([(0, 0), (0.5, 0.5)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (poking_core, "crosses another, and is taken for floor too"),
        (upper_storey, "has lines at several heights"),
        (frozen_layer, 'the layer "Columns" is frozen or off'),
        (library_block, 'blocks on the chosen layers are drawn on the layer "geometry"'),
        (clipped_block, "may be clipped, and are read whole"),
    ],
)
def test_what_may_be_misread_gives_a_warning(check, saved, change, message):
    options = ["--select", "FLÄCHE", "--obstacles", "Columns"]
    document = drawing(hall="Fläche")
    add_box(document.modelspace(), 20, 10, 21, 11, layer="Columns")
    assert check(saved(document), *options)["warnings"] == []
    change(document)
    (warning,) = check(saved(document), *options)["warnings"]
    assert message in warning


def test_what_is_left_out_is_named(check, saved):
    document = drawing()
    add_box(document.modelspace(), 1, 1, 3, 3, layer="Fences")
    document.modelspace().add_polymesh((2, 2), dxfattribs={"layer": "jps-obstacles"})
    warnings = " ".join(check(saved(document))["warnings"])
    assert "--walls Fences" in warnings
    assert "the POLYLINE at line" in warnings


def test_a_scenario_takes_exits_starts_and_doors_from_layers(vrimmel, saved, tmp_path):
    document = drawing(units=4)
    space = document.modelspace()
    add_box(space, 29, 0, 30, 20, layer="jps-exits")
    add_box(space, 0, 0, 5, 20, layer="jps-distributions")
    space.add_line((15, 0), (15, 20), dxfattribs={"layer": "gate"})
    (tmp_path / "s.toml").write_text(f"""format = 1
        geometry.walkable = {{ file = "{saved(document, "the hall (2).DXF")}", unit = "m" }}
        exit = [{{ name = "out", area = "the hall (2).DXF" }}]
        door = [{{ name = "gate", line = {{ file = "the hall (2).DXF", select = "gate" }} }}]
        group = [{{ count = 20, area = "the hall (2).DXF", goal = "out" }}]
        simulation.time_limit = 60""")
    assert "20 of 20" in vrimmel("run", "s.toml").stdout
    assert "0 of 20" in vrimmel("run", "s.toml", "--set", "door.gate.open=false", status=3).stdout


def test_files_that_cannot_be_read_say_what_to_do(refusal, saved, tmp_path):
    drawing().saveas(tmp_path / "binary.dxf", fmt="bin")
    assert "Save it as ASCII DXF" in refusal("binary.dxf")
    (tmp_path / "renamed.dxf").write_bytes(b"AC1032\0\0\0")
    assert "DWG" in refusal("renamed.dxf")
    text = (tmp_path / saved(drawing())).read_text()
    (tmp_path / "cut.dxf").write_text(text[: text.index("SEQEND")])
    assert "cut off" in refusal("cut.dxf")
