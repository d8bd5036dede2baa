#include "geometry/polygon_bands.hpp"

#include "geometry/wkt.hpp"

namespace vrimmel {

std::vector<RisingEdge> rising_edges_of(const Shape& shape) {
  std::vector<RisingEdge> edges;
  const auto add = [&](const Ring& ring) {
    for (size_t i = 1; i < ring.size(); ++i) {
      const Point a = nearest_point(ring[i - 1]);
      const Point b = nearest_point(ring[i]);
      if (a.y != b.y) edges.push_back(a.y < b.y ? RisingEdge{a, b} : RisingEdge{b, a});
    }
  };
  for (const Outline& outline : shape.outlines()) {
    add(outline.outer);
    for (const Ring& hole : outline.holes) add(hole);
  }
  return edges;
}

void add_polygon(const Shape& shape, PolygonsOf<HostArray>& all) {
  constexpr size_t kMostBands = 256;
  const std::vector<RisingEdge> edges = rising_edges_of(shape);
  const Bounds bounds = bounds_of(shape.outlines());
  Polygon polygon{{nearest_point(bounds.low), nearest_point(bounds.high)},
                  static_cast<uint32_t>(all.band_starts.size()),
                  0};
  const auto band_of = [&](int32_t y) -> size_t {
    return (y - polygon.box.low.y) >> polygon.band_shift;
  };
  while (band_of(polygon.box.high.y) >= std::clamp<size_t>(edges.size() / 2, 1, kMostBands))
    ++polygon.band_shift;

  std::vector<std::vector<RisingEdge>> bands(band_of(polygon.box.high.y) + 1);
  for (const RisingEdge& edge : edges) {
    for (size_t band = band_of(edge.bottom.y); band <= band_of(edge.top.y); ++band)
      bands[band].push_back(edge);
  }
  for (const std::vector<RisingEdge>& band : bands) {
    all.band_starts.push_back(static_cast<uint32_t>(all.edges.size()));
    all.edges.insert(all.edges.end(), band.begin(), band.end());
  }
  all.band_starts.push_back(static_cast<uint32_t>(all.edges.size()));
  all.polygons.push_back(polygon);
}

}  // namespace vrimmel
