"""Seeded random buildings with crowds in them. A scene depends only on its seed."""

import json
import math
import random

import numpy as np
import shapely
from shapely import LineString, Point, affinity, box

TIME_LIMIT = 1500  # Several times what the slowest door or queue needs for everybody.
LARGEST_RADIUS = 0.3
DIRECTIONS = ["left_to_right", "right_to_left"]


def make_building(rng):
    """Returns the floor, its rooms, the doorways as (line, is_needed), and the exits' areas."""
    wall = rng.choice([0.05, 0.1, 0.2, 0.3])

    def cuts(count):
        sizes = [rng.uniform(4, 9) for _ in range(count)]
        if count > 1 and rng.random() < 0.5:
            sizes[count // 2] = rng.uniform(1.5, 3)  # A corridor.
        return np.round(np.cumsum([0, *sizes]), 2)

    xs, ys = cuts(rng.randint(2, 4)), cuts(rng.randint(1, 3))
    cells = [(i, j) for i in range(len(xs) - 1) for j in range(len(ys) - 1)]
    rooms = {(i, j): box(xs[i], ys[j], xs[i + 1] - wall, ys[j + 1] - wall) for i, j in cells}

    def opening(cell, axis, at, before, after):
        """A box through the wall at `at`, and the line across it."""
        low, high = rooms[cell].bounds[1 - axis :: 2]
        width = min(round(rng.uniform(0.7, 2), 2), high - low - 0.2)
        start = round(rng.uniform(low + 0.1, high - 0.1 - width), 2)
        shapes = (
            box(at - before, start, at + after, start + width),
            LineString([(at - wall / 2, start), (at - wall / 2, start + width)]),
        )
        return [shapely.transform(s, lambda c: c[:, ::-1]) if axis else s for s in shapes]

    links = [((i, j), (i + 1 - a, j + a), a) for i, j in cells for a in (0, 1)]
    links = [link for link in links if link[1] in rooms]
    rng.shuffle(links)
    part = {cell: cell for cell in cells}
    floor, doorways = list(rooms.values()), []
    for one, other, axis in links:
        is_needed = part[one] != part[other]
        if is_needed or rng.random() < 0.4:
            part = {c: part[one] if p == part[other] else p for c, p in part.items()}
            hole, line = opening(one, axis, (xs, ys)[axis][other[axis]], wall + 0.1, 0.1)
            floor.append(hole)
            doorways.append((line, is_needed))

    exits = []
    for axis, is_far in rng.sample([(0, 0), (0, 1), (1, 0), (1, 1)], rng.randint(1, 3)):
        edges = (xs, ys)[axis]
        cell = rng.choice([c for c in cells if c[axis] == (len(edges) - 2) * is_far])
        reach = (wall + 0.1, 2) if is_far else (2, 0.1)
        porch, _ = opening(cell, axis, edges[-1] * is_far, *reach)
        floor.append(porch)
        exits.append(porch.difference(box(-1, -1, xs[-1] + 1, ys[-1] + 1)))
    return shapely.union_all(floor, grid_size=0.001), list(rooms.values()), doorways, exits


def add_clutter(rng, floor, rooms, doorways, exits):
    """Adds only what leaves the largest body a way everywhere."""
    keep_free = shapely.union_all(
        [d.buffer(0.8) for d, _ in doorways] + [e.buffer(1.8) for e in exits]
    )
    for _ in range(rng.choice([0, 3, 10, 25])):
        at = point_in(rng, rng.choice(rooms))
        if rng.random() < 0.3:
            thing = at.buffer(rng.uniform(0.1, 0.5), quad_segs=3)
        else:
            thing = box(at.x, at.y, at.x + rng.uniform(0.05, 2), at.y + rng.uniform(0.3, 1))
            thing = affinity.rotate(thing, rng.choice([0, 90, rng.uniform(0, 180)]))
        rest = floor.difference(thing, grid_size=0.001)
        is_whole = rest.geom_type == rest.buffer(-0.35).geom_type == "Polygon"
        if (
            is_whole
            and rest.buffer(-0.12).geom_type == "Polygon"
            and not thing.intersects(keep_free)
        ):
            floor = rest
    return floor


def point_in(rng, shape):
    x0, y0, x1, y1 = shape.bounds
    while not shape.contains(
        at := Point(round(rng.uniform(x0, x1), 2), round(rng.uniform(y0, y1), 2))
    ):
        pass
    return at


def make_door(rng, name, line, is_needed):
    door, time = {"name": name, "line": line}, rng.randint(3, 25)
    kind = rng.choice(["opens", "pauses", "capped"] + ([] if is_needed else ["closes"]))
    if kind == "opens":
        door["opens_at"] = time
    elif kind == "capped":
        door["max_flow"] = rng.choice([0.5, 1.0])
    else:
        door["closes_at"] = time
        if kind == "pauses":
            door["opens_at"] = time + rng.randint(2, 20)
    return door


def add_stop(rng, scene, floor, room):
    """Returns the name of a new stop in the room, or None if it has no place for one."""
    name = f"stop {sum(len(scene[kind]) for kind in ('waypoint', 'waiting_area', 'queue'))}"
    free = floor.buffer(-0.6).intersection(room.buffer(-1))
    if free.area < 1:
        return None
    at, other = point_in(rng, free), point_in(rng, free)
    kind, line = (
        rng.choice(["waypoint", "waypoint", "waiting_area", "queue"]),
        LineString([at, other]),
    )
    if kind == "queue" and line.length > 1.5 and free.contains(line):
        scene["queue"].append({"name": name, "line": line, "service": 1})
    elif kind == "waiting_area":
        scene[kind].append(
            {"name": name, "area": room.buffer(-0.8), "duration": rng.randint(1, 10)}
        )
    else:
        scene["waypoint"].append({"name": name, "at": [at.x, at.y]})
    return name


def make_group(rng, name, scene, floor, rooms, crowding):
    """`crowding` is the share of a room's free floor that all who start in it may cover."""
    room, sizes = rng.choice(rooms), rng.random()
    group, radius = {"name": name, "area": room}, 0.15
    if sizes < 0.25:
        group["radius"], radius = {"distribution": "uniform", "min": 0.12, "max": 0.25}, 0.25
    elif sizes < 0.4:
        group["radius"] = radius = rng.choice([0.2, 0.25, LARGEST_RADIUS])
    there = 1 + sum(other["area"] == room for other in scene["group"])
    fit = (
        floor.buffer(-radius).intersection(room).area * crowding / there**2 / (math.pi * radius**2)
    )
    group["count"] = max(1, min(100, int(fit * rng.uniform(0.5, 1))))
    names = [exit["name"] for exit in scene["exit"]]
    wish, free = rng.random(), floor.buffer(-0.5).intersection(rng.choice(rooms).buffer(-1.5))
    if wish < 0.15 and free.area > 1:
        group["goal"] = list(point_in(rng, free).coords[0])
    elif wish < 0.7:
        group["goal"] = [rng.choice(names)]
    else:
        group |= {"goal": names, "exit_choice": rng.choice(["nearest", "quickest"])}
    if rng.random() < 0.3:
        stops = [add_stop(rng, scene, floor, rng.choice(rooms)) for _ in range(rng.randint(1, 2))]
        if stops := [stop for stop in stops if stop]:
            group["journey"] = stops
    if rng.random() < 0.2:
        group["pre_movement"] = {"distribution": "uniform", "min": 0, "max": 20}
    elif rng.random() < 0.2:
        group["source"] = {"rate": rng.choice([0.5, 2])}
    return group


def has_other_ways(scene, line):
    """Whether the largest body gets everywhere without this door, or any that is barred."""
    barred = [door["line"] for door in scene["door"] if {"one_way", "closes_at"} & set(door)]
    rest = scene["geometry"]["walkable"].difference(shapely.union_all([line, *barred]).buffer(0.01))
    return rest.buffer(-0.35).geom_type == "Polygon"


def add_manners(rng, scene, doorways):
    """Adds parties, capacities, stages, and doors that are one-way or have a priority."""
    for group in scene["group"]:
        if rng.random() < 0.3:
            group["party_size"] = rng.choice([2, 3, 6, [50, 35, 10, 5]])
    for area in scene["waiting_area"]:
        if rng.random() < 0.4:
            area["capacity"] = rng.randint(3, 20)
        if rng.random() < 0.3:
            area["toward"] = LineString(area["area"].envelope.exterior.coords[:2])
    for i, (line, is_needed) in enumerate(doorways):
        if rng.random() < 0.15:
            door = next((door for door in scene["door"] if door["line"] == line), None)
            if door is None:
                scene["door"].append(door := {"name": f"door {i}", "line": line})
            is_spare = not is_needed and has_other_ways(scene, line)
            door["one_way" if is_spare else "priority"] = rng.choice(DIRECTIONS)


def make_scene(seed, model):
    rng = random.Random(seed)
    floor, rooms, doorways, exits = make_building(rng)
    floor = add_clutter(rng, floor, rooms, doorways, exits)
    share_of_doors = rng.choice([0, 0, 0.4])
    scene = {
        "simulation": {"seed": seed, "time_limit": TIME_LIMIT, "model": model},
        "geometry": {"walkable": floor},
        "exit": [{"name": f"exit {i}", "area": area} for i, area in enumerate(exits)],
        "door": [
            make_door(rng, f"door {i}", *d)
            for i, d in enumerate(doorways)
            if rng.random() < share_of_doors
        ],
        "waypoint": [],
        "waiting_area": [],
        "queue": [],
        "group": [],
    }
    crowding = rng.choice([0.04, 0.1, 0.2])
    for i in range(rng.randint(1, 4)):
        scene["group"].append(make_group(rng, f"group {i}", scene, floor, rooms, crowding))
    add_manners(rng, scene, doorways)
    return scene


def toml_of(scene):
    def value(one):
        if isinstance(one, dict):
            return "{ " + ", ".join(f"{k} = {value(v)}" for k, v in one.items()) + " }"
        return json.dumps(shapely.to_wkt(one, 3) if isinstance(one, shapely.Geometry) else one)

    text = "format = 1\n"
    for name, tables in scene.items():
        for table in tables if isinstance(tables, list) else [tables]:
            text += f"\n[[{name}]]\n" if isinstance(tables, list) else f"\n[{name}]\n"
            text += "".join(f"{key} = {value(one)}\n" for key, one in table.items())
    return text
