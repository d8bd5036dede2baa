"""Plans of triangle meshes. A mesh is an array indexed by triangle, corner and axis."""

from dataclasses import dataclass

import numpy as np
import shapely
from building import MILLIMETRE, grown, polygons_in, union
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

Mesh = NDArray[np.float64]


@dataclass(eq=False)
class Surface:
    """A connected, level face that looks up."""

    height: float
    outline: Polygon


def footprint(mesh: Mesh) -> BaseGeometry:
    return union(Polygon(corners) for corners in mesh[:, :, :2])


def normals(mesh: Mesh) -> NDArray[np.float64]:
    crossed = np.cross(mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0])
    lengths = np.linalg.norm(crossed, axis=1, keepdims=True)
    return np.asarray(crossed / np.maximum(lengths, 1e-12), dtype=np.float64)


def surfaces(mesh: Mesh) -> list[Surface]:
    level = mesh[normals(mesh)[:, 2] > 0.999]
    heights = level[:, :, 2].mean(axis=1).round(2)
    return [
        Surface(float(height), part.simplify(5 * MILLIMETRE))  # type: ignore[arg-type]
        for height in np.unique(heights)
        for part in polygons_in(footprint(level[heights == height]))
    ]


def section(mesh: Mesh, height: float) -> BaseGeometry:
    """Where the solid is at that height. A mesh that is not closed gives thin walls."""
    starts, ends = mesh, np.roll(mesh, 1, axis=1)
    is_cut = (starts[:, :, 2] < height) != (ends[:, :, 2] < height)
    starts, ends = starts[is_cut], ends[is_cut]
    shares = (height - starts[:, 2:]) / (ends[:, 2:] - starts[:, 2:])
    # A triangle is cut on two edges or on none.
    points = (starts + shares * (ends - starts))[:, :2].reshape(-1, 2, 2)
    lines = shapely.union_all(shapely.linestrings(points), grid_size=MILLIMETRE)
    solid = union([shapely.build_area(lines)])
    return union([solid, grown(lines.difference(grown(solid, 2 * MILLIMETRE)), 0.01)])
