"""Runs a scene through the program, and checks its trajectory with Shapely."""

import csv
import json
import math
import subprocess

import h5py
import numpy as np
import shapely
from buildings import toml_of
from shapely import LineString, Point

FPS = 20  # A frame for every step, so that no move is hidden.


def closed_spell(door):
    """From when until when, or None."""
    if "closes_at" in door or "opens_at" in door:
        return door.get("closes_at", -1), door.get("opens_at", math.inf)
    return None


def crosses_backward(track, door):
    start, end = np.array(door["line"].coords)
    along, offsets = end - start, track - start
    left = along[0] * offsets[:, 1] - along[1] * offsets[:, 0]
    forward = -left if door["one_way"] == "left_to_right" else left
    steps = np.flatnonzero((forward[:-1] > 0) & (forward[1:] < 0))
    return any(LineString(track[i : i + 2]).intersects(door["line"]) for i in steps)


def faults_of_person(scene, group, radius, frames, track, last_frame, credited):
    """Yields (kind, detail)."""
    floor = scene["geometry"]["walkable"]
    path = LineString(track if len(track) > 1 else [track[0]] * 2)
    if np.any(np.diff(frames) != 1):
        yield "doubled or missing", "its frames do not follow one another"
    if not floor.covers(path):
        yield "through a wall", path.difference(floor).representative_point().wkt
    elif (gap := floor.boundary.distance(path)) < radius - 0.05:
        yield "in a wall", f"{radius - gap:.2f} m deep"
    if len(track) > 1 and (jump := np.hypot(*np.diff(track, axis=0).T).max()) > 0.5:
        yield "jump", f"{jump:.2f} m in a step"
    for door in scene["door"]:
        if spell := closed_spell(door):
            shut = track[(frames > spell[0] * FPS + 1) & (frames < spell[1] * FPS - 1)]
            if len(shut) > 1 and LineString(shut).crosses(door["line"]):
                yield "through a closed door", door["name"]
        if "one_way" in door and crosses_backward(track, door):
            yield "against a one-way door", door["name"]

    has_left, end = frames[-1] < last_frame, Point(track[-1])
    if not isinstance(group["goal"][0], str):
        if has_left:
            yield "lost", f"has a point goal, and vanished at {end.wkt}"
    elif has_left:
        near = [e["name"] for e in scene["exit"] if e["area"].distance(end) < 0.3]
        if not set(near) & set(group["goal"]):
            yield "lost", f"vanished at {end.wkt}"
        elif credited not in near:
            yield "wrong exit counted", credited
    if has_left:
        stops = {w["name"]: Point(w["at"]).buffer(1) for w in scene["waypoint"]}
        stops |= {w["name"]: w["area"] for w in scene["waiting_area"]}
        stops |= {q["name"]: Point(q["line"].coords[0]).buffer(1.5) for q in scene["queue"]}
        for name in group.get("journey", []):
            if stops[name].distance(path) > radius + 0.05:
                yield "stop skipped", name


def faults_of_run(scene, folder):
    summary = json.loads((folder / "summary.json").read_text())
    with h5py.File(folder / "run.h5") as file:
        rows, last_frame = file["trajectory"][:], len(file["vrimmel_frame_ends"]) - 1
        radii = [
            mm / 1000
            for n, mm in json.loads(file.attrs["vrimmel_run"])["radii_mm"]
            for _ in range(n)
        ]
    with (folder / "people.csv").open() as file:
        credited = {int(row["id"]): row["exit"] for row in csv.DictReader(file)}
    groups = [group for group in scene["group"] for _ in range(group["count"])]
    remaining = {one["id"] for one in summary["remaining_agents"]}
    if not summary["agents"] == summary["arrived"] + summary["remaining"] == len(groups):
        yield "miscounted", f"{summary['arrived']} + {summary['remaining']} of {len(groups)}"
    if extra := set(rows["id"]) - set(range(1, len(groups) + 1)):
        yield "doubled or missing", f"unknown ids {extra}"
    shapely.prepare(scene["geometry"]["walkable"])
    for id, group in enumerate(groups, 1):
        own = rows[rows["id"] == id]
        if len(own) == 0:
            if id not in remaining:
                yield "lost", f"id {id} is in no frame"
            continue
        track = np.column_stack([own["x"], own["y"]])
        found = faults_of_person(
            scene, group, radii[id - 1], own["frame"], track, last_frame, credited.get(id)
        )
        yield from ((kind, f"id {id}: {detail}") for kind, detail in found)
        is_inside = own["frame"][-1] == last_frame
        if isinstance(group["goal"][0], str):
            if is_inside != (id in remaining):
                yield "miscounted", f"id {id}: the summary and the last frame disagree"
        elif id not in remaining:
            gathering = 3 + 3 * radii[id - 1] * math.sqrt(group["count"])
            if (gap := np.hypot(*(track - group["goal"]).T).min()) > gathering:
                yield "arrived far away", f"id {id}: never nearer than {gap:.1f} m"
    if remaining:
        x, y = np.median([[one["x"], one["y"]] for one in summary["remaining_agents"]], axis=0)
        yield "stuck", f"{len(remaining)} of {len(groups)}, around ({x:.1f}, {y:.1f})"


def faults_of(program, scene, folder):
    """The first detail of each kind of fault."""
    (folder / "scene.toml").write_text(toml_of(scene))
    command = [program, "run", folder / "scene.toml", "-o", folder / "run.h5", "--fps", str(FPS)]
    command += [
        "--summary",
        folder / "summary.json",
        "--measures",
        folder,
        "--backend",
        "cpu",
        "--threads",
        "1",
    ]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    except subprocess.TimeoutExpired:
        return {"hang": "over 300 s"}
    if done.returncode not in (0, 3):
        return {
            "refused"
            if done.returncode == 2
            else "crash": f"{done.returncode}: {done.stderr.strip()[-300:]}"
        }
    return dict(reversed(list(faults_of_run(scene, folder))))
