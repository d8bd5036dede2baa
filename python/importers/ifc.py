"""Reads a building from an IFC model, by measuring the meshes that IfcOpenShell makes of it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.element
import ifcopenshell.util.placement
import ifcopenshell.util.unit
import numpy as np
import shapely
from building import (
    Building,
    BuildingError,
    Door,
    Exit,
    Flight,
    Floor,
    facing,
    filled,
    grown,
    listed,
    polygons_in,
    strip_along,
    union,
)
from meshes import Mesh, footprint, normals, section, surfaces
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry
from stairs import APPROACH, add_stairs, edges_of

BLOCKING = ("IfcWall", "IfcColumn", "IfcCurtainWall", "IfcPlate", "IfcChimney")
STAIRS = ("IfcStair", "IfcStairFlight")
RAMPS = ("IfcRamp", "IfcRampFlight")
READ = (*BLOCKING, *STAIRS, *RAMPS, "IfcSlab", "IfcRoof", "IfcRailing", "IfcWindow", "IfcDoor")
SECTIONS = (0.3, 1.0, 1.7)  # The heights above a floor at which walls are in the way.
HEADROOM = 1.9
SAME_FLOOR = 0.35  # A slab, a door or a room this near to a storey's height belongs to it.
NEAR_GROUND = 1.5  # Outer doors on storeys this near to the entrance storey are exits too.


@dataclass
class Element:
    entity: Any
    mesh: Mesh

    def is_a(self, *kinds: str) -> bool:
        return any(self.entity.is_a(kind) for kind in kinds)

    @property
    def name(self) -> str:
        return str(self.entity.Name or self.entity.is_a().removeprefix("Ifc").lower())

    @property
    def base(self) -> float:
        return float(self.mesh[:, :, 2].min())

    @property
    def top(self) -> float:
        return float(self.mesh[:, :, 2].max())

    def is_part_of(self, *kinds: str) -> bool:
        whole: Any = ifcopenshell.util.element.get_aggregate(self.entity)
        return whole is not None and any(whole.is_a(kind) for kind in kinds)


@dataclass
class Doorway:
    name: str
    line: LineString
    """Along the door's leaf."""
    right: float
    left: float
    """How far the opening reaches to either side of the line."""

    def ground(self) -> Polygon:
        return strip_along(self.line, -self.right - 0.02, self.left + 0.02)

    def reversed(self) -> "Doorway":
        return Doorway(self.name, self.line.reverse(), self.left, self.right)


def open_model(file: Path) -> ifcopenshell.file:
    try:
        return ifcopenshell.open(file)
    except Exception as error:  # IfcOpenShell raises a different type for each kind of damage.
        raise BuildingError(f"it cannot be read as IFC ({error}). Export it again") from error


def elements_of(model: ifcopenshell.file, building: Building) -> list[Element]:
    wanted = [
        one
        for one in model.by_type("IfcProduct")
        if one.Representation and any(one.is_a(kind) for kind in (*READ, "IfcSpace"))
    ]
    wanted += [fill.RelatingOpeningElement for fill in model.by_type("IfcRelFillsElement")]
    settings: Any = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    elements = []
    shapes: Any = ifcopenshell.geom.iterate(settings, model, os.cpu_count() or 1, include=wanted)
    for shape in shapes if wanted else ():
        corners = np.reshape(shape.geometry.verts, (-1, 3))
        mesh = corners[np.reshape(shape.geometry.faces, (-1, 3)).astype(int)]
        if len(mesh) > 0:
            elements.append(Element(model.by_id(shape.id), mesh))
    meshed = {one.entity.id() for one in elements}
    if failed := [f"{one.is_a()} {one.Name}" for one in wanted if one.id() not in meshed]:
        building.notes.append(f"Left out, because they have no solid shape: {listed(failed)}.")
    return sorted(elements, key=lambda one: one.entity.id())


def storeys_of(model: ifcopenshell.file) -> Iterator[tuple[float, str]]:
    scale = ifcopenshell.util.unit.calculate_unit_scale(model)
    for storey in model.by_type("IfcBuildingStorey"):
        if storey.ObjectPlacement:
            height = ifcopenshell.util.placement.get_local_placement(storey.ObjectPlacement)[2, 3]
        else:
            height = storey.Elevation or 0.0
        yield round(float(height * scale), 3), storey.Name or "storey"


def doorways_on(height: float, elements: list[Element]) -> Iterator[Doorway]:
    """A door's opening gives its width, because its own shape may hold a frame or an open leaf."""
    by_id = {one.entity.id(): one for one in elements}
    for door in elements:
        if not door.is_a("IfcDoor") or abs(door.base - height) > SAME_FLOOR:
            continue
        openings = [by_id.get(fill.RelatingOpeningElement.id()) for fill in door.entity.FillsVoids]
        opening = next((one for one in openings if one), door)
        box = shapely.MultiPoint(opening.mesh.reshape(-1, 3)[:, :2]).oriented_envelope
        leaf = shapely.MultiPoint(door.mesh.reshape(-1, 3)[:, :2])
        if not isinstance(box, Polygon):
            continue
        # An opening may be deeper than it is wide, so the door shows which way it lies.
        sides = edges_of(box)[:2]
        spans = [np.ptp(shapely.line_locate_point(side, shapely.get_parts(leaf))) for side in sides]
        along, across = sides if spans[0] >= spans[1] else sides[::-1]
        along = facing(along, box)
        offset = float(np.median(shapely.distance(along, shapely.get_parts(leaf))))
        offset = min(max(offset, 0.01), across.length)
        line = LineString(strip_along(along, 0, offset).exterior.coords[3:1:-1])
        right, left = (min(max(side, 0.1), 0.6) for side in (offset, across.length - offset))
        yield Doorway(door.name, line, right, left)


def obstacles_on(height: float, elements: list[Element]) -> Iterator[BaseGeometry]:
    for one in elements:
        if one.top < height + SECTIONS[0] or one.base > height + SECTIONS[-1]:
            continue
        if one.is_a("IfcWindow"):
            yield shapely.MultiPoint(one.mesh.reshape(-1, 3)[:, :2]).convex_hull
        elif one.is_a("IfcRailing"):
            if abs(one.base - height) < SAME_FLOOR and one.top < height + 1.5:
                yield footprint(one.mesh)
        elif one.is_a(*BLOCKING):
            yield from (section(one.mesh, height + above) for above in SECTIONS)
        elif one.is_a("IfcSlab", "IfcRoof") and not one.is_part_of(*STAIRS, *RAMPS):
            # A sloping roof is in the way wherever it is lower than a head.
            levels = np.arange(SECTIONS[0], SECTIONS[-1] + 0.01, 0.1)
            yield from (section(one.mesh, height + above) for above in levels)


def is_landing(one: Element) -> bool:
    return one.is_a("IfcSlab") and (
        one.entity.PredefinedType == "LANDING" or one.is_part_of(*STAIRS, *RAMPS)
    )


class Storey:
    def __init__(self, name: str, height: float, elements: list[Element]) -> None:
        slabs = [
            surface.outline
            for one in elements
            if one.is_a("IfcSlab") and one.entity.PredefinedType != "ROOF"
            if one.base - SAME_FLOOR < height < one.top + SAME_FLOOR
            for surface in surfaces(one.mesh)
            if abs(surface.height - height) < SAME_FLOOR
        ]
        rooms = [
            (str(one.entity.LongName or one.name), footprint(one.mesh))
            for one in elements
            if one.is_a("IfcSpace") and abs(one.base - height) < SAME_FLOOR
        ]
        self.doorways = list(doorways_on(height, elements))
        thresholds = union(one.ground() for one in self.doorways)
        obstacles = union(obstacles_on(height, elements))
        # A slab may end short of a wall, or of the next slab.
        slab = grown(grown(union(slabs), 0.03), -0.03)
        enclosure = union([obstacles, thresholds, *(shape for _, shape in rooms)])
        self.inside = filled(grown(grown(enclosure, 0.05), -0.05))
        ground = union([slab, thresholds]).intersection(self.inside).difference(obstacles)
        self.floor = Floor(name, height, ground, rooms or [(name, ground)])

    def is_outside(self, doorway: Doorway) -> bool:
        """Whether the outside is on the doorway's left."""
        before = strip_along(doorway.line, doorway.left + 0.2, doorway.left + 0.4)
        return not self.inside.contains(before.centroid)

    def outer_doorways(self) -> list[Doorway]:
        """Each is turned so that the outside is on its left."""
        both = [side for one in self.doorways for side in (one, one.reversed())]
        return [one for one in both if self.is_outside(one) and not self.is_outside(one.reversed())]

    def add_doors(self, building: Building) -> None:
        for one in self.doorways:
            if not self.is_outside(one) and not self.is_outside(one.reversed()):
                building.doors.append(Door(one.name, self.floor, one.line))

    def add_exits(self, building: Building) -> None:
        """An exit lies in a short porch, so that people pass the door itself."""
        for one in self.outer_doorways():
            porch = strip_along(one.line, 0, one.left + 0.7)
            self.floor.walkable = union([self.floor.walkable, porch])
            area = strip_along(one.line, one.left + 0.3, one.left + 0.7)
            building.exits.append(Exit(one.name, self.floor, area))


def add_ramps(building: Building, elements: list[Element]) -> None:
    storeys = [floor for floor in building.floors if floor.rooms]
    landings = [
        s for one in elements if one.is_a(*RAMPS) or is_landing(one) for s in surfaces(one.mesh)
    ]
    made: dict[int, Floor] = {}

    def floor_at(height: float, edge: LineString, name: str) -> Floor | None:
        nearest = min(storeys, key=lambda floor: abs(floor.elevation - height))
        if abs(nearest.elevation - height) < 0.1:
            nearest.walkable = union([nearest.walkable, strip_along(edge, 0, APPROACH)])
            return nearest
        for index, landing in enumerate(landings):
            if (
                abs(landing.height - height) < 0.1
                and landing.outline.distance(edge.centroid) < 0.05
            ):
                if index not in made:
                    made[index] = Floor(f"{name}, landing", landing.height, landing.outline)
                    building.floors.append(made[index])
                return made[index]
        return None

    for ramp in (one for one in elements if one.is_a(*RAMPS)):
        upward = normals(ramp.mesh)[:, 2]
        slopes = ramp.mesh[(upward > 0.9) & (upward <= 0.999)]
        for outline in polygons_in(footprint(slopes)):
            corners = slopes.reshape(-1, 3)
            corners = corners[shapely.dwithin(outline, shapely.points(corners[:, :2]), 0.01)]
            ends = []
            for height in (float(corners[:, 2].min()), float(corners[:, 2].max())):
                at_end = shapely.MultiPoint(corners[abs(corners[:, 2] - height) < 0.01, :2])
                edge = at_end.convex_hull
                if isinstance(edge, LineString):
                    edge = facing(edge, outline).reverse()
                    ends.append((floor_at(height, edge, ramp.name), edge))
            match ends:
                case [(Floor() as lower, bottom), (Floor() as upper, top)] if lower is not upper:
                    building.flights.append(Flight(ramp.name, lower, bottom, upper, top, "ramp"))
                case _:
                    building.notes.append(
                        f'Left out: a slope of the ramp "{ramp.name}", which is curved or does not '
                        "end at two floors or landings."
                    )


def note_unused_stairs(building: Building, elements: list[Element]) -> None:
    def is_used(stair: Element) -> bool:
        plan = shapely.MultiPoint(stair.mesh.reshape(-1, 3)[:, :2]).convex_hull
        return any(
            flight.lower.elevation < (stair.base + stair.top) / 2 < flight.upper.elevation + 1
            and plan.intersects(shapely.convex_hull(flight.bottom.union(flight.top)))
            for flight in building.flights
        )

    if unused := [one.name for one in elements if one.is_a(*STAIRS) and not is_used(one)]:
        building.notes.append(
            f"Left out: {listed(unused)}, in which no treads lead from one storey to the next. "
            "Add a [[stair]] for each that people use."
        )


def read_building(file: Path) -> Building:
    model = open_model(file)
    building = Building()
    elements = elements_of(model, building)
    heights: dict[float, str] = {}
    for height, name in sorted(storeys_of(model)):
        if height - max(heights, default=-np.inf) > SAME_FLOOR:
            heights[height] = name
    storeys = [Storey(name, height, elements) for height, name in heights.items()]
    storeys = [storey for storey in storeys if storey.floor.walkable.area > 1]
    if not storeys:
        raise BuildingError(
            "no storey has a slab within walls or rooms. Export the architectural model, with "
            "its storeys, slabs, walls, doors and stairs"
        )
    building.floors = [storey.floor for storey in storeys]
    levels = [storey.floor.elevation for storey in storeys if storey.outer_doorways()]
    if not levels:
        raise BuildingError("no door leads outside. Export the model with its doors")
    # The model's own zero need not be at the ground, but basements seldom have outer doors.
    entrance = min(levels, key=abs)
    for storey in storeys:
        storey.add_doors(building)
        if abs(storey.floor.elevation - entrance) < NEAR_GROUND:
            storey.add_exits(building)

    treads = [
        surface
        for one in elements
        if one.is_a(*STAIRS, "IfcSlab")
        for surface in surfaces(one.mesh)
        if one.is_a(*STAIRS) or all(abs(surface.height - height) > SAME_FLOOR for height in heights)
    ]
    add_stairs(building, treads, HEADROOM)
    note_unused_stairs(building, elements)
    add_ramps(building, elements)
    building.notes += [
        f"The outer doors at a height of about {entrance:g} m are the exits. All doors are open.",
        "Walls, columns, windows, railings and low roofs are in the way. Furniture is not.",
    ]
    if lifts := [one.Name or "lift" for one in model.by_type("IfcTransportElement")]:
        building.notes.append(f"Left out: the lifts and escalators {listed(lifts)}.")
    return building
