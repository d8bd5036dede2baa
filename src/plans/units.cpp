#include "plans/units.hpp"

#include <fmt/format.h>

#include <numbers>

#include "geometry/near_pairs.hpp"

namespace vrimmel::plans {
namespace {

constexpr std::array kMetresIn{1.0, 0.01, 0.001, 0.0254, 0.3048};  // In kUnitNames order.

double longer_side(const Bounds& extent) {
  return std::max(extent.size().x, extent.size().y);
}

std::vector<DrawnEdge> edges_drawn_in(const Features& features) {
  std::vector<DrawnEdge> edges;
  for (const Feature& feature : features.all) {
    if (feature.part != Part::content || feature.is_only_blocks) continue;
    for (const Ring& line : feature.lines) add_edges(line, 0, edges);
  }
  return edges;
}

/// The gaps between long edges that lie on one line. In a building, most are doorways.
std::vector<double> gaps_in_walls(const Features& features, const Bounds& extent) {
  constexpr double kSteps = 1e4;
  struct Interval {
    std::pair<double, double> line;  ///< Its direction and its offset, both rounded.
    double start;
    double end;
  };
  const double span = longer_side(extent);
  std::vector<Interval> intervals;
  for (const DrawnEdge& edge : edges_drawn_in(features)) {
    const Coordinates way = edge.end - edge.start;
    if (!(norm(way) > 0.01 * span)) continue;
    const double turns = std::round(kSteps * std::atan2(way.y, way.x) / std::numbers::pi);
    const double step = std::fmod(turns + kSteps, kSteps);
    const double angle = step / kSteps * std::numbers::pi;
    const Coordinates along{std::cos(angle), std::sin(angle)};
    const auto [start, end] = std::minmax({dot(along, edge.start), dot(along, edge.end)});
    const double offset = std::round(0.1 * kSteps * cross(along, edge.start - extent.low) / span);
    intervals.push_back({{step, offset}, start, end});
  }
  std::ranges::sort(intervals, {},
                    [](const Interval& one) { return std::pair(one.line, one.start); });
  std::vector<double> gaps;
  for (size_t i = 1; i < intervals.size(); ++i) {
    if (intervals[i].line != intervals[i - 1].line) continue;
    if (intervals[i].start > intervals[i - 1].end)
      gaps.push_back(intervals[i].start - intervals[i - 1].end);
    intervals[i].end = std::max(intervals[i].end, intervals[i - 1].end);
  }
  return gaps;
}

/// From 0 to 1: how well the widths suit doors, if they are in that unit.
double fit_as_doors(const std::vector<double>& widths, double metres_per_unit) {
  double sum = 0.0;
  for (const double width : widths) {
    const double metres = width * metres_per_unit;
    if (metres >= 0.55 && metres <= 2.5) sum += metres >= 0.7 && metres <= 1.3 ? 1.0 : 0.4;
  }
  return widths.empty() ? 0.0 : sum / static_cast<double>(widths.size());
}

std::vector<double> door_widths_in(const Features& features, const Bounds& extent) {
  return features.door_widths.empty() ? gaps_in_walls(features, extent) : features.door_widths;
}

bool has_only_huge_edges(const Features& features, double metres_per_unit) {
  constexpr double kLongWall = 50.0;  // m
  const std::vector<DrawnEdge> edges = edges_drawn_in(features);
  return 2 * std::ranges::count_if(edges,
                                   [&](const DrawnEdge& edge) {
                                     return norm(edge.end - edge.start) * metres_per_unit >
                                            kLongWall;
                                   }) >
         std::ssize(edges);
}

}  // namespace

std::optional<double> metres_per_unit_in(const PlanOptions& options) {
  if (!options.unit || options.unit == PlanUnit::degrees) return options.scale;
  return kMetresIn.at(static_cast<size_t>(*options.unit));
}

std::string name_of_unit(double metres) {
  const auto* const known = std::ranges::find(kMetresIn, metres);
  return known == kMetresIn.end() ? fmt::format("units of {:g} m", metres)
                                  : std::string(kUnitNames.at(known - kMetresIn.begin()));
}

std::string size_text(const Bounds& extent, double factor) {
  return fmt::format("{:.6g} by {:.6g}", extent.size().x * factor, extent.size().y * factor);
}

std::vector<PlanOptions> likely_units(const Features& features, const Bounds& extent) {
  constexpr double kUsualBuilding = 60.0;  // m
  const std::vector<double> doors = door_widths_in(features, extent);
  const auto likelihood = [&](const PlanOptions& options) {
    const double metres = metres_per_unit_in(options).value_or(1.0);
    const double size = std::max(longer_side(extent) * metres, 1e-9);
    const bool is_imperial = options.unit == PlanUnit::inches || options.unit == PlanUnit::feet;
    return 5.0 * fit_as_doors(doors, metres) - std::abs(std::log10(size / kUsualBuilding)) -
           (is_imperial ? 1.0 : 0.0);
  };
  std::vector<PlanOptions> units;
  units.reserve(kMetresIn.size());
  for (size_t i = 0; i < kMetresIn.size(); ++i) units.push_back({.unit = static_cast<PlanUnit>(i)});
  std::ranges::stable_sort(units, std::greater<>(), likelihood);
  return units;
}

std::string check_drawing_unit(const Features& features, const Bounds& extent,
                               const Source& source) {
  constexpr double kLargestSite = 5000.0;  // m
  constexpr double kLargeBuilding = 300.0;
  const double unit = features.metres_per_unit.value_or(1.0);
  const double metres = longer_side(extent) * unit;
  const std::vector<PlanOptions> units = likely_units(features, extent);
  const double likeliest = metres_per_unit_in(units.front()).value_or(1.0);
  const std::vector<double> doors = door_widths_in(features, extent);
  const bool doors_disagree =
      fit_as_doors(doors, unit) < 0.1 && fit_as_doors(doors, likeliest) > 0.5;
  const std::string stated = features.metres_per_unit
                                 ? fmt::format("it declares {}, and so would measure {} m",
                                               name_of_unit(unit), size_text(extent, unit))
                                 : "it declares no unit, and measures " + size_text(extent);
  const bool is_plausible = features.metres_per_unit ? metres >= 3.0 && metres <= kLargestSite
                                                     : metres >= 2.0 && metres <= 1000.0;
  if (!is_plausible) {
    throw Undecided(source,
                    stated + (features.metres_per_unit ? ", which is not plausible" : "") +
                        ". Say which unit is meant",
                    units);
  }
  if (doors_disagree && !features.door_widths.empty()) {
    throw Undecided(source,
                    fmt::format("{}, with doors {:.3g} m wide. Say which unit is meant", stated,
                                doors[doors.size() / 2] * unit),
                    units);
  }
  const bool is_doubted = (metres > kLargeBuilding && doors_disagree) ||
                          (metres > 2.0 * kLargeBuilding && has_only_huge_edges(features, unit));
  if (is_doubted && likeliest != unit) {
    return fmt::format(
        "{}, which is doubtful. In {} it would measure {} m. Say which unit is meant, as in {}",
        stated, name_of_unit(likeliest), size_text(extent, likeliest),
        source.option(units.front()));
  }
  if (features.metres_per_unit) return {};
  return fmt::format("{}, which is taken for metres. To confirm that, give {}", stated,
                     source.option("unit", "m"));
}

}  // namespace vrimmel::plans
