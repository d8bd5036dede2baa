"""Reads the XML geometry of JuPedSim before version 1, in which each subroom lies in a plane."""

import math
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import shapely
from building import (
    MILLIMETRE,
    Building,
    BuildingError,
    Exit,
    Flight,
    Floor,
    facing,
    grown,
    polygons_in,
    strip_along,
    union,
)
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

HALF_WALL = 0.02  # The file's walls are lines, and each subroom gives up this much to them.
SAME_HEIGHT = 0.05
ESCALATORS = {"escalator_up": "up", "escalator_down": "down"}
STEEPEST_RAMP = math.tan(math.radians(15))


@dataclass(eq=False)
class Opening:
    name: str
    line: LineString
    subrooms: list["Subroom"]
    """Only one if it leads outside."""


@dataclass(eq=False)
class Subroom:
    name: str
    kind: str
    plane: tuple[float, float, float]
    walls: list[LineString]
    obstacles: list[LineString]
    openings: list[Opening] = field(default_factory=list)

    @property
    def slope(self) -> float:
        return math.hypot(*self.plane[:2])

    def height_at(self, line: LineString) -> float:
        return self.plane[0] * line.centroid.x + self.plane[1] * line.centroid.y + self.plane[2]

    def ground(self) -> BaseGeometry:
        """Its walls are loose lines, which close only with its openings."""
        lines = [*self.walls, *(one.line for one in self.openings)]
        border = shapely.union_all(lines).buffer(HALF_WALL)
        faces = [Polygon(ring) for part in polygons_in(border) for ring in part.interiors]
        beside = [
            face for face in faces if any(face.dwithin(one.line, 0.03) for one in self.openings)
        ]
        if not beside:
            raise BuildingError(f"the walls and doors of {self.name} enclose no ground. Close them")
        level = (one for one in self.openings if all(side.slope == 0 for side in one.subrooms))
        doorsteps = (strip_along(one.line, -2 * HALF_WALL, 2 * HALF_WALL) for one in level)
        solids = shapely.build_area(shapely.union_all(self.obstacles, grid_size=MILLIMETRE))
        lines_in_the_way = shapely.union_all([*self.walls, *self.obstacles])
        blocked = union([solids, grown(lines_in_the_way, HALF_WALL)])
        inside = grown(union(beside), HALF_WALL)
        return union([inside, *doorsteps]).difference(blocked)


def number(element: ET.Element, key: str, default: str = "") -> float:
    text = element.get(key, default)
    try:
        if abs(value := float(text)) < 1e8:
            return value
    except ValueError:
        pass
    raise BuildingError(
        f'a <{element.tag}> has {key}="{text}". Give a number, with a decimal point'
    )


def line_of(element: ET.Element) -> LineString:
    points = [(number(one, "px"), number(one, "py")) for one in element.iter("vertex")]
    return LineString(points if len(set(points)) > 1 else None)


def lines_at(element: ET.Element, path: str) -> list[LineString]:
    return [line for line in map(line_of, element.findall(path)) if not line.is_empty]


def subrooms_in(root: ET.Element) -> list[Subroom]:
    found: dict[tuple[str, str], Subroom] = {}
    doors = []
    for room in root.iter("room"):
        own = room.get("id", "")
        for one in room.iter("subroom"):
            plane = number(one, "A_x", "0"), number(one, "B_y", "0"), number(one, "C_z", "0")
            name = f"{room.get('caption', 'room')} {own}, subroom {one.get('id')}"
            walls, obstacles = lines_at(one, "polygon"), lines_at(one, "obstacle/polygon")
            found[own, one.get("id", "")] = Subroom(
                name, one.get("class", ""), plane, walls, obstacles
            )
        doors += [(one, own, own) for one in room.iter("crossing")]
    doors += [
        (one, one.get("room1_id", ""), one.get("room2_id", "")) for one in root.iter("transition")
    ]
    for door, *rooms in doors:
        sides = [(room, door.get(f"subroom{side}_id", "")) for side, room in enumerate(rooms, 1)]
        sides = [side for side in sides if side[0] != "-1"]
        name = f"{door.get('caption', door.tag)} {door.get('id')}"
        line = line_of(door)
        if len(line.coords) != 2 or any(side not in found for side in sides):
            raise BuildingError(
                f"the {door.tag} {door.get('id')} needs two vertices, and subrooms that exist"
            )
        opening = Opening(name, line, [found[side] for side in sides])
        for subroom in opening.subrooms:
            subroom.openings.append(opening)
    return [one for one in found.values() if one.openings]


class Builder:
    def __init__(self) -> None:
        self.building = Building()

    def add_ground(self, height: float, ground: BaseGeometry) -> Floor:
        floors = self.building.floors
        floor = next((one for one in floors if abs(one.elevation - height) < SAME_HEIGHT), None)
        if floor is None:
            floors.append(floor := Floor(f"{height + 0.0:.4g} m", round(height, 3), ground))
        floor.walkable = union([floor.walkable, ground])
        return floor

    def add_exit(self, door: Opening, height: float, inside: BaseGeometry) -> Floor:
        """The exit lies in a short porch, so that people pass the door itself."""
        near = inside.intersection(door.line.centroid.buffer(0.2))
        outward = facing(door.line, near).reverse()
        floor = self.add_ground(height, strip_along(outward, 0, 0.8))
        self.building.exits.append(Exit(door.name, floor, strip_along(outward, 0.4, 0.8)))
        return floor

    def add_level_subroom(self, subroom: Subroom) -> None:
        ground = subroom.ground()
        self.add_ground(subroom.plane[2], ground).rooms.append((subroom.name, ground))
        for door in subroom.openings:
            if len(door.subrooms) == 1:
                self.add_exit(door, subroom.plane[2], ground)

    def end_of_flight(
        self, subroom: Subroom, doors: list[Opening], ground: BaseGeometry
    ) -> tuple[Floor, LineString]:
        ends = [point for door in doors for point in door.line.coords]
        pairs = (LineString([one, other]) for one in ends for other in ends)
        edge = facing(max(pairs, key=lambda line: line.length), ground)
        height = subroom.height_at(edge)
        other = next((one for one in doors[0].subrooms if one is not subroom), None)
        if other is None:
            porches = [self.add_exit(door, height, ground) for door in doors]
            return porches[0], edge
        if other.slope == 0:
            return self.add_ground(other.plane[2], Polygon()), edge
        # Two flights meet at a landing, which takes the place of their last steps.
        landing = strip_along(edge, -0.2, 0.2)
        shortened = LineString(strip_along(edge, 0, 0.2).exterior.coords[2:4])
        return self.add_ground((height + other.height_at(edge)) / 2, landing), shortened

    def add_flight(self, subroom: Subroom) -> None:
        heights = {door: subroom.height_at(door.line) for door in subroom.openings}
        ends = [
            [door for door, height in heights.items() if abs(height - end) < SAME_HEIGHT]
            for end in (min(heights.values()), max(heights.values()))
        ]
        if len(ends[0]) + len(ends[1]) != len(heights):
            self.building.notes.append(
                f"Left out: the slope {subroom.name}, whose doors are not at its two ends."
            )
            return
        ground = subroom.ground()
        (lower, bottom), (upper, top) = (self.end_of_flight(subroom, one, ground) for one in ends)
        flight = Flight(subroom.name, lower, bottom, upper, top)
        if subroom.kind in ESCALATORS:
            flight.kind, flight.direction = "escalator", ESCALATORS[subroom.kind]
        elif subroom.slope < STEEPEST_RAMP and "stair" not in subroom.kind:
            flight.kind = "ramp"
        self.building.flights.append(flight)


def notes_on(subrooms: list[Subroom]) -> Iterator[str]:
    yield "The transitions to the outside are the exits, and walls are 4 cm thick."
    if any(one.kind == "idle_escalator" for one in subrooms):
        yield "Idle escalators are stairs."
    if any(one.slope > 0 and one.obstacles for one in subrooms):
        yield "Left out: the obstacles on stairs and ramps."


def read_building(file: Path) -> Building:
    try:
        root = ET.parse(file).getroot()
    except (ET.ParseError, ValueError, LookupError) as error:
        raise BuildingError(f"its XML cannot be read: {error}. Correct that") from error
    if root.get("unit", "m") != "m":
        raise BuildingError(f'its unit is "{root.get("unit")}". Give its coordinates in m')
    subrooms = subrooms_in(root)
    builder = Builder()
    for subroom in sorted(subrooms, key=lambda one: one.slope > 0):
        (builder.add_flight if subroom.slope > 0 else builder.add_level_subroom)(subroom)
    if not builder.building.exits:
        raise BuildingError('no transition leads outside. Give one with room2_id="-1"')
    builder.building.floors.sort(key=lambda floor: floor.elevation)
    builder.building.notes += notes_on(subrooms)
    return builder.building
