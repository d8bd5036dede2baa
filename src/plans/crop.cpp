#include "plans/crop.hpp"

#include <fmt/format.h>

#include "geometry/near_pairs.hpp"

namespace vrimmel::plans {

Ring crop_polygon(const PlanOptions& options) {
  Ring ring;
  for (const Position& corner : options.crop) ring.push_back({corner.x, corner.y});
  if (ring.size() == 2) return ring_around(bounds_around(ring));
  if (!ring.empty() && !(ring.front() == ring.back())) ring.push_back(ring.front());
  return ring;
}

void crop_features(Features& features, const Ring& polygon) {
  const Bounds box = bounds_around(polygon);
  if (!(box.area() > 0.0)) throw ShapeError("crop has no area. Give opposite corners of a box");
  const auto is_outside = [&](const Ring& ring) { return box.within(bounds_around(ring)).empty(); };
  Bounds whole = features.bounds.value_or(Bounds{});
  bool is_any_left = false;
  for (Feature& feature : features.all) {
    for_each_point(feature, [&](Coordinates point) { whole.include(point); });
    // Cropping to the whole of such a rectangle says that it is meant.
    if (feature.part == Part::likely_sheet && box.holds(extent_of({&feature})))
      feature.part = Part::content;
    std::erase_if(feature.areas, [&](const Outline& area) { return is_outside(area.outer); });
    std::erase_if(feature.lines, is_outside);
    std::erase_if(feature.doorways, is_outside);
    std::erase_if(feature.points, [&](Coordinates point) { return is_outside({point}); });
    is_any_left = is_any_left || feature.is_drawn() || !feature.points.empty();
  }
  if (features.is_map()) features.bounds = box.within(features.bounds.value_or(box));
  if (is_any_left && !features.bounds.value_or(box).empty()) return;
  throw ShapeError(fmt::format(
      "nothing lies within crop, which is in the file's own coordinates{}",
      whole.empty() ? ", longitude first"
                    : fmt::format(". Those reach from ({:.9g}, {:.9g}) to ({:.9g}, {:.9g})",
                                  whole.low.x, whole.low.y, whole.high.x, whole.high.y)));
}

}  // namespace vrimmel::plans
