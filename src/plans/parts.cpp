#include "plans/parts.hpp"

#include "geometry/near_pairs.hpp"
#include "plans/crop.hpp"
#include "plans/map_defaults.hpp"

namespace vrimmel::plans {
namespace {

class PartConverter {
 public:
  PartConverter(const Conversion& conversion, const Bounds& near)
      : conversion_(conversion), near_(near) {}

  Ring operator()(Ring ring) const {
    for (Coordinates& point : ring) point = conversion_(point);
    return ring;
  }

  /// Skips features far outside the floor, since extracts hold whole lakes and railways.
  Drawn operator()(const Chosen& chosen, bool has_tagged_widths = false) const {
    Drawn drawn;
    for (const Feature* original : chosen) {
      const Bounds box = extent_of({original});
      const Coordinates gap{std::max(box.low.x - near_.high.x, near_.low.x - box.high.x),
                            std::max(box.low.y - near_.high.y, near_.low.y - box.high.y)};
      if (std::max(gap.x, gap.y) > 0.5 * norm(near_.size())) continue;
      Feature feature{{}, original->areas, original->lines, original->points};
      for_each_point(feature, [&](Coordinates& point) { point = conversion_(point); });
      std::ranges::move(feature.areas, std::back_inserter(drawn.areas));
      if (const auto width = has_tagged_widths ? tagged_width(*original) : std::nullopt) {
        std::vector<Ring>& passages = drawn.passages[*width];
        std::ranges::move(feature.lines, std::back_inserter(passages));
        for (const Coordinates& point : feature.points) passages.push_back({point});
        continue;
      }
      const double width = original->line_width * conversion_.metres_per_unit;
      const bool is_wide = width >= 0.001 && width <= 100.0;
      std::ranges::move(feature.lines,
                        std::back_inserter(is_wide ? drawn.wide_lines[width] : drawn.lines));
      std::ranges::move(feature.points, std::back_inserter(drawn.points));
    }
    return drawn;
  }

  Outline ground(double margin) const {
    Ring ring = (*this)(ring_around(near_));
    const Ring outward = ring_around({{-margin, -margin}, {margin, margin}});
    for (size_t i = 0; i < ring.size(); ++i) ring[i] = ring[i] + outward[i];
    return {ring, {}};
  }

 private:
  const Conversion& conversion_;
  Bounds near_;
};

void add_water(WaterKind kind, const Feature& feature, Drawn drawn, Water& water) {
  constexpr double kUsualRiver = 3.0;  // m. Wider ones are usually mapped as areas too.
  if (kind == WaterKind::area) {
    std::ranges::move(drawn.areas, std::back_inserter(water.areas));
    if (!drawn.lines.empty()) water.cut_shores.push_back(std::move(drawn.lines));
    return;
  }
  std::vector<Ring>& lines = kind == WaterKind::coast
                                 ? water.coast
                                 : water.rivers[tagged_width(feature).value_or(kUsualRiver)];
  std::ranges::move(drawn.lines, std::back_inserter(lines));
  for (Outline& area : drawn.areas) {
    // A closed coast is that of an island, but a converter may have changed its direction.
    if (signed_area_of(area.outer) < 0.0) std::ranges::reverse(area.outer);
    lines.push_back(std::move(area.outer));
  }
}

}  // namespace

Bounds extent_of_floor(const Features& features, const Choice& choice, const Source& source) {
  Bounds extent = extent_of(choice.floor.empty() ? choice.walls : choice.floor);
  if (choice.is_open_ground) extent = features.bounds.value_or(extent_of(choice.obstacles));
  if (const Ring crop = crop_polygon(source.options); !crop.empty())
    extent = extent.within(bounds_around(crop));
  if (extent.empty())
    throw ShapeError("what is chosen of it holds no shape that can be read. Choose something else");
  return extent;
}

Parts parts_of(const Features& features, const Choice& choice, const Conversion& conversion,
               const Source& source) {
  constexpr double kMarginOfTown = 10.0;  // m
  const PartConverter in_metres(conversion, extent_of_floor(features, choice, source));
  const bool has_tagged_widths = features.is_map() && !source.options.width;
  Chosen dry;
  Water water;
  for (const Feature* one : choice.obstacles) {
    const WaterKind kind = features.is_map() ? kind_of_water(*one) : WaterKind::none;
    if (kind == WaterKind::none) {
      dry.push_back(one);
    } else {
      add_water(kind, *one, in_metres(Chosen{one}), water);
    }
  }
  Parts parts{in_metres(choice.floor),
              in_metres(dry),
              in_metres(choice.walls),
              in_metres(choice.openings, has_tagged_widths),
              choice.is_open_ground,
              std::move(water),
              in_metres(choice.bridges, has_tagged_widths)};
  if (choice.is_open_ground)
    parts.floor.areas = {in_metres.ground(features.bounds ? 0.0 : kMarginOfTown)};
  for (const Feature* feature : choice.doors) {
    for (const Ring& doorway : feature->doorways) parts.doorways.push_back(in_metres(doorway));
  }
  constexpr double kShortestPane = 1.0;  // m
  const Drawn joinery = choice.floor.empty() ? in_metres(choice.joinery) : Drawn{};
  for (const Ring& line : joinery.lines) {
    for (size_t i = 1; i < line.size(); ++i) {
      if (norm(line[i] - line[i - 1]) >= kShortestPane)
        parts.joinery.push_back({line[i - 1], line[i]});
    }
  }
  parts.crop = in_metres(crop_polygon(source.options));
  if (!choice.sheet.empty()) parts.sheet = in_metres(ring_around(extent_of(choice.sheet)));
  return parts;
}

}  // namespace vrimmel::plans
