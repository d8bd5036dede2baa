#include "plans/conversion.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "plans/units.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kWidestInDegrees = 2.0;  // This is more than any plan spans.

double span_of(const Bounds& extent) {
  return std::max(extent.size().x, extent.size().y);
}

std::optional<Crs> crs_of(const Features& features, const Source& source) {
  const bool says_degrees = source.options.unit == PlanUnit::degrees;
  if (features.crs.empty())
    return says_degrees || features.is_map() ? std::optional(Crs{}) : std::nullopt;
  try {
    const Crs crs = crs_named(features.crs);
    return says_degrees && crs.kind != Crs::Kind::geographic ? Crs{} : crs;
  } catch (const ShapeError& error) {
    if (says_degrees) return Crs{};
    if (metres_per_unit_in(source.options)) return std::nullopt;
    throw ShapeError(fmt::format(
        "{}. Export it in longitude and latitude. If its coordinates are true lengths, give {}",
        error.what(), source.option("unit", "m")));
  }
}

Bounds in_degrees(const Features& features, const Crs& crs, const Bounds& extent,
                  const Source& source) {
  const Transformation to_degrees(crs.definition, kWgs84);
  Bounds degrees;
  bool is_valid = true;
  for (const Coordinates corner : {extent.low, extent.high}) {
    const Coordinates place = to_degrees(corner);
    is_valid = is_valid && is_on_earth(place);
    degrees.include(place);
  }
  if (is_valid && span_of(degrees) <= kWidestInDegrees) return degrees;
  throw Undecided(
      source,
      fmt::format(
          "it reaches from ({}, {}) to ({}, {}), which is no plan in {}. If those are "
          "lengths, give their unit",
          extent.low.x, extent.low.y, extent.high.x, extent.high.y,
          crs.kind == Crs::Kind::geographic ? "longitude and latitude" : excerpt(crs.definition)),
      likely_units(features, extent));
}

/// National grids are true to scale within their country. Web Mercator is so nowhere.
bool is_true_to_scale(const Crs& crs, const Bounds& extent, const Bounds& degrees) {
  constexpr double kTolerance = 0.005;
  if (crs.kind != Crs::Kind::projected) return false;
  const Transformation to_ground(crs.definition, local_projection(degrees.low));
  return std::ranges::all_of(
      std::array{Coordinates{1.0, 0.0}, Coordinates{0.0, 1.0}}, [&](auto step) {
        const double metres = norm(to_ground(extent.low + step) - to_ground(extent.low));
        return std::abs(metres / crs.metres_per_unit - 1.0) <= kTolerance;
      });
}

Conversion scaled(double metres_per_unit, std::string crs) {
  return {metres_per_unit, {}, std::move(crs), "Unit: " + name_of_unit(metres_per_unit)};
}

Conversion from_map(const Features& features, const Crs& crs, const Bounds& extent,
                    const Source& source, const std::optional<std::string>& crs_of_plan) {
  const Bounds degrees = in_degrees(features, crs, extent, source);
  std::string target = crs_of_plan.value_or("");
  if (const std::optional<Position>& origin = source.options.origin)
    target = local_projection({origin->x, origin->y});
  if (target.empty() ? is_true_to_scale(crs, extent, degrees) : target == crs.in_metres) {
    Conversion conversion = scaled(crs.metres_per_unit, crs.in_metres);
    conversion.note += ", as in " + excerpt(crs.definition);
    return conversion;
  }
  if (target.empty() && crs_of_plan) {
    throw source.error(
        "it is in longitude and latitude, and the plan is not known to be. Give it in the plan's "
        "metres, or with origin = [LONGITUDE, LATITUDE] for the plan's (0, 0)");
  }
  if (target.empty()) {
    const Coordinates middle = (degrees.low + degrees.high) * 0.5;
    target = local_projection(
        {std::round(1000.0 * middle.x) / 1000.0, std::round(1000.0 * middle.y) / 1000.0});
  }
  Conversion conversion{1.0, Transformation(crs.definition, target), target};
  const std::optional<Coordinates> origin = origin_of_projection(target);
  if (!origin) return conversion;
  const Coordinates away = degrees.low - *origin;
  if (std::max(std::abs(away.x), std::abs(away.y)) > 2.0 * kWidestInDegrees) {
    throw source.error(
        fmt::format("it lies near ({}, {}), far from the origin at ({}, {}). Write "
                    "the longitude first in both",
                    degrees.low.x, degrees.low.y, origin->x, origin->y));
  }
  conversion.note =
      fmt::format("Unit: {}, made into metres east and north of longitude {}, latitude {}",
                  crs.kind == Crs::Kind::geographic ? "degrees" : excerpt(crs.definition),
                  origin->x, origin->y);
  return conversion;
}

void refuse_hidden_degrees(const Bounds& extent, const Source& source,
                           const std::optional<std::string>& crs_of_plan) {
  const std::optional<Coordinates> map = origin_of_projection(crs_of_plan.value_or(""));
  const bool is_tiny = span_of(extent) < (map ? 0.05 : 0.2) && span_of(extent) > 0.0;
  const bool is_placed_so =
      map ? norm(extent.low - *map) < 1.0 : !crs_of_plan && norm(extent.low) > 1.0;
  if (!is_tiny || !is_placed_so || !is_on_earth(extent.low)) return;
  throw source.error(fmt::format(
      "it measures only {} at ({}, {}), and so may be in longitude and latitude. If it is, {}",
      size_text(extent), extent.low.x, extent.low.y,
      source.file.empty() ? "begin it with SRID=4326;"
                          : "give " + source.option("unit", "degrees")));
}

}  // namespace

Conversion conversion_for(const Features& features, const Bounds& extent, const Source& source,
                          const std::optional<std::string>& crs_of_plan) {
  constexpr double kLargestSite = 5000.0;  // m
  const std::optional<double> given = metres_per_unit_in(source.options);
  const std::optional<Crs> crs = crs_of(features, source);
  // A unit that the user gives overrules the file's system, unless the two agree.
  if (crs && crs->kind != Crs::Kind::local &&
      (!given ||
       (given == 1.0 && crs->definition == crs->in_metres && crs_of_plan && !crs_of_plan->empty())))
    return from_map(features, *crs, extent, source, crs_of_plan);
  if (source.options.origin)
    throw source.error("it is not in longitude and latitude, so an origin is of no use. Remove it");
  if (given) {
    const bool agrees = crs && given == 1.0 && crs->definition == crs->in_metres;
    return scaled(*given, agrees ? crs->in_metres : "");
  }
  if (crs) return scaled(crs->metres_per_unit, {});

  Conversion conversion = scaled(features.metres_per_unit.value_or(1.0), {});
  if (features.format == Format::dxf) {
    if (features.metres_per_unit) conversion.note += ", as declared";
    if (!crs_of_plan) conversion.warning = check_drawing_unit(features, extent, source);
    return conversion;
  }
  refuse_hidden_degrees(extent, source, crs_of_plan);
  if (!crs_of_plan && !source.file.empty() && span_of(extent) > kLargestSite) {
    conversion.warning =
        fmt::format("it measures {}, which is taken for metres. Say which unit is meant, as in {}",
                    size_text(extent), source.option(likely_units(features, extent).front()));
  }
  return conversion;
}

}  // namespace vrimmel::plans
