"""Maps are laid out in metres here, and put on the Earth by pyproj."""

import json
from xml.sax.saxutils import quoteattr

import pyproj
import shapely
from shapes import corners

ORIGIN = "8.4,49.01"
TO_EARTH = pyproj.Transformer.from_crs(
    "+proj=tmerc +lon_0=8.4 +lat_0=49.01 +datum=WGS84", "EPSG:4326", always_xy=True
).transform


def on_earth(shape, convert=TO_EARTH):
    return shapely.transform(shape, convert, interleaved=False)


def geojson(*features, convert=TO_EARTH, **members):
    listed = [
        {
            "type": "Feature",
            "properties": tags,
            "geometry": on_earth(shape, convert).__geo_interface__,
        }
        for shape, tags in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": listed} | members)


class Osm:
    def __init__(self):
        self.ids, self.nodes, self.rest = {}, [], []

    @staticmethod
    def tags(tags):
        return "".join(f"<tag k={quoteattr(k)} v={quoteattr(v)}/>" for k, v in tags.items())

    def node(self, point, **tags):
        if point not in self.ids:
            self.ids[point] = -1 - len(self.ids)
            lon, lat = TO_EARTH(*point)
            head = f'<node id="{self.ids[point]}" lat="{lat:.7f}" lon="{lon:.7f}">'
            self.nodes.append(f"{head}{self.tags(tags)}</node>")
        return self.ids[point]

    def way(self, points, **tags):
        nodes = "".join(f'<nd ref="{self.node(point)}"/>' for point in points)
        self.rest.append(f'<way id="{len(self.rest) + 1}">{nodes}{self.tags(tags)}</way>')
        return len(self.rest)

    def ring(self, *box, **tags):
        return self.way([*corners(*box), box[:2]], **tags)

    def multipolygon(self, members, **tags):
        listed = "".join(f'<member type="way" ref="{way}" role="{role}"/>' for way, role in members)
        tags["type"] = "multipolygon"
        self.rest.append(f'<relation id="1">{listed}{self.tags(tags)}</relation>')

    def text(self, east, north):
        (x0, y0), (x1, y1) = TO_EARTH(0, 0), TO_EARTH(east, north)
        bounds = f'<bounds minlon="{x0}" minlat="{y0}" maxlon="{x1}" maxlat="{y1}"/>'
        return "\n".join(['<?xml version="1.0"?><osm>', bounds, *self.nodes, *self.rest, "</osm>"])
