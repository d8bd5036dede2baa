#include "plans/conversion.hpp"

#include <fmt/format.h>

namespace vrimmel::plans {
namespace {

constexpr std::array kMetresIn{1.0, 0.01, 0.001, 0.0254, 0.3048};  // In kUnitNames order.
constexpr double kLargestSite = 5000.0;                            // m

std::string name_of_unit(double metres) {
  const auto* const known = std::ranges::find(kMetresIn, metres);
  return known == kMetresIn.end() ? fmt::format("units of {:g} m", metres)
                                  : std::string(kUnitNames.at(known - kMetresIn.begin()));
}

double span_of(const Bounds& extent) {
  return std::max(extent.size().x, extent.size().y);
}

std::string size_text(const Bounds& extent, double factor) {
  return fmt::format("{:.6g} by {:.6g}", extent.size().x * factor, extent.size().y * factor);
}

std::string likeliest_unit(const Source& source, const Bounds& extent) {
  constexpr double kLargeBuilding = 1000.0;
  return source.option("unit", span_of(extent) <= kLargeBuilding ? "m" : "mm");
}

Conversion from_degrees(const Features& features, Bounds extent, const Source& source,
                        const std::optional<std::string>& crs_of_plan) {
  constexpr double kWidest = 2.0;  // Degrees, which is more than any plan spans.
  Conversion conversion;
  conversion.is_from_web_map = features.epsg && is_web_mercator(*features.epsg);
  if (conversion.is_from_web_map)
    extent = {degrees_from_web_mercator(extent.low), degrees_from_web_mercator(extent.high)};
  if (!is_on_earth(extent.low) || !is_on_earth(extent.high) || span_of(extent) > kWidest) {
    throw source.error(fmt::format(
        "it reaches from ({}, {}) to ({}, {}), which is no plan in longitude and latitude. If "
        "those "
        "are lengths, give {}",
        extent.low.x, extent.low.y, extent.high.x, extent.high.y, likeliest_unit(source, extent)));
  }
  if (const std::optional<Position>& origin = source.options.origin) {
    conversion.projection.emplace(Coordinates{origin->x, origin->y});
  } else {
    conversion.projection =
        crs_of_plan ? Projection::named_by(*crs_of_plan) : Projection::around(extent);
  }
  if (!conversion.projection) {
    throw source.error(
        "it is in longitude and latitude, and the plan is not known to be. Give it in the plan's "
        "metres, or with origin = [LONGITUDE, LATITUDE] for the plan's (0, 0)");
  }
  const Coordinates origin = conversion.projection->origin();
  const Coordinates away = extent.low - origin;
  if (std::max(std::abs(away.x), std::abs(away.y)) > 2.0 * kWidest) {
    throw source.error(
        fmt::format("it lies near ({}, {}), far from the origin at ({}, {}). Write "
                    "the longitude first in both",
                    extent.low.x, extent.low.y, origin.x, origin.y));
  }
  conversion.crs = conversion.projection->crs();
  conversion.note = fmt::format(
      "Unit: degrees, made into metres east and north of longitude {}, "
      "latitude {}",
      origin.x, origin.y);
  return conversion;
}

/// Checks that the size is plausible, since many CAD users never change the default unit.
void check_drawing_unit(const Features& features, const Bounds& extent, const Source& source,
                        Conversion& conversion) {
  const double metres = span_of(extent) * conversion.metres_per_unit;
  if (features.metres_per_unit) {
    conversion.note += ", as declared";
    if (metres >= 3.0 && metres <= kLargestSite) return;
    throw source.error(fmt::format(
        "it declares {}, and so would measure {} m, which is not plausible. Say which unit is "
        "meant, as in {}",
        name_of_unit(conversion.metres_per_unit), size_text(extent, conversion.metres_per_unit),
        likeliest_unit(source, extent)));
  }
  const std::string fault = "it declares no unit, and measures " + size_text(extent, 1.0);
  if (metres < 2.0 || metres > 1000.0)
    throw source.error(
        fmt::format("{}. Say which is meant, as in {}", fault, likeliest_unit(source, extent)));
  conversion.warning = fmt::format("{}, which is taken for metres. To confirm that, give {}", fault,
                                   source.option("unit", "m"));
}

void refuse_hidden_degrees(const Bounds& extent, const Source& source,
                           const std::optional<std::string>& crs_of_plan) {
  const std::optional<Projection> map = Projection::named_by(crs_of_plan.value_or(""));
  const bool is_tiny = span_of(extent) < (map ? 0.05 : 0.2) && span_of(extent) > 0.0;
  const bool is_placed_so =
      map ? norm(extent.low - map->origin()) < 1.0 : !crs_of_plan && norm(extent.low) > 1.0;
  if (!is_tiny || !is_placed_so || !is_on_earth(extent.low)) return;
  throw source.error(fmt::format(
      "it measures only {} at ({}, {}), and so may be in longitude and latitude. If it is, {}",
      size_text(extent, 1.0), extent.low.x, extent.low.y,
      source.file.empty() ? "begin it with SRID=4326;"
                          : "give " + source.option("unit", "degrees")));
}

}  // namespace

Coordinates Conversion::operator()(Coordinates point) const {
  if (!projection) return point * metres_per_unit;
  return projection->to_metres(is_from_web_map ? degrees_from_web_mercator(point) : point);
}

std::optional<double> metres_per_unit_in(const PlanOptions& options) {
  if (!options.unit || options.unit == PlanUnit::degrees) return options.scale;
  return kMetresIn.at(static_cast<size_t>(*options.unit));
}

Conversion conversion_for(const Features& features, const Bounds& extent, const Source& source,
                          const std::optional<std::string>& crs_of_plan) {
  const std::optional<double> given = metres_per_unit_in(source.options);
  const std::optional<int> epsg = features.epsg;
  const bool says_degrees =
      epsg ? is_geographic(*epsg) || is_web_mercator(*epsg) : features.is_map();
  if (source.options.unit == PlanUnit::degrees || (!given && says_degrees))
    return from_degrees(features, extent, source, crs_of_plan);
  if (source.options.origin)
    throw source.error("it is not in longitude and latitude, so an origin is of no use. Remove it");

  Conversion conversion;
  conversion.metres_per_unit = given.value_or(features.metres_per_unit.value_or(1.0));
  conversion.note = "Unit: " + name_of_unit(conversion.metres_per_unit);
  if (epsg && !says_degrees && conversion.metres_per_unit == 1.0)
    conversion.crs = fmt::format("EPSG:{}", *epsg);
  if (crs_of_plan && !crs_of_plan->empty() && !conversion.crs.empty() &&
      conversion.crs != *crs_of_plan) {
    throw source.error(fmt::format("it is in {}, and the plan in {}. Export both in the same",
                                   conversion.crs, *crs_of_plan));
  }
  if (given) return conversion;
  if (features.format != Format::dxf) {
    refuse_hidden_degrees(extent, source, crs_of_plan);
    if (epsg) conversion.note += fmt::format(", which is assumed of EPSG:{}", *epsg);
    if (!epsg && !crs_of_plan && !source.file.empty() && span_of(extent) > kLargestSite) {
      conversion.warning = fmt::format(
          "it measures {}, which is taken for metres. Say which unit is meant, as in {}",
          size_text(extent, 1.0), likeliest_unit(source, extent));
    }
  } else if (!crs_of_plan) {
    check_drawing_unit(features, extent, source, conversion);
  }
  return conversion;
}

}  // namespace vrimmel::plans
