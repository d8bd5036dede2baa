// Coordinate reference systems, through PROJ with its network access off. All throw ShapeError.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "geometry/shape.hpp"

struct PJconsts;

namespace vrimmel::plans {

inline constexpr const char* kWgs84 = "EPSG:4326";

/// The horizontal part of a coordinate reference system.
struct Crs {
  /// A local system, such as a building's, has a unit but no place on the Earth.
  enum class Kind : std::uint8_t { geographic, projected, local };

  Kind kind = Kind::geographic;
  std::string definition = kWgs84;  ///< A code such as "EPSG:25832", if it has one.
  double metres_per_unit = 1.0;
  std::string in_metres = {};  ///< The definition of a projected system, with metres as its unit.
};

/// Accepts a code, a URN, WKT or a PROJ string.
Crs crs_named(const std::string& name);

/// A transverse Mercator projection of WGS 84 that is true to scale at a longitude and latitude.
/// Within 10 km of that origin, lengths are off by about a millionth.
std::string local_projection(Coordinates origin);
/// Empty unless local_projection() made that definition.
std::optional<Coordinates> origin_of_projection(const std::string& definition);

inline bool is_on_earth(Coordinates degrees) {
  return std::abs(degrees.x) <= 180.0 && std::abs(degrees.y) <= 90.0;
}

/// Both systems have east before north, whatever their authority says. Use it on one thread.
class Transformation {
 public:
  Transformation(const std::string& from, const std::string& to);

  /// The result is not finite where the systems are undefined.
  Coordinates operator()(Coordinates point) const;

 private:
  std::shared_ptr<PJconsts> operation_;
};

}  // namespace vrimmel::plans
