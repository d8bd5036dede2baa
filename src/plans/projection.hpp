#pragma once

#include <optional>
#include <string>

#include "geometry/coordinate_frame.hpp"

namespace vrimmel::plans {

/// A transverse Mercator projection of WGS 84 that is true to scale at its origin. Within 10 km of
/// that, lengths are off by about a millionth.
class Projection {
 public:
  /// `origin` is a longitude and a latitude.
  explicit Projection(Coordinates origin);
  /// The origin is the centre of the bounds, rounded to a thousandth of a degree.
  static Projection around(const Bounds& degrees);
  /// Parses a string that crs() returned. Empty for any other.
  static std::optional<Projection> named_by(const std::string& crs);

  Coordinates origin() const { return origin_; }
  Coordinates to_metres(Coordinates degrees) const;
  /// The projection as a PROJ string.
  std::string crs() const;

 private:
  Coordinates origin_;
  double northing_of_origin_ = 0.0;
};

inline bool is_on_earth(Coordinates degrees) {
  return std::abs(degrees.x) <= 180.0 && std::abs(degrees.y) <= 90.0;
}

/// Whether an EPSG code is one of longitude and latitude.
bool is_geographic(int epsg);

/// Web Mercator's "metres" are not true lengths: in Europe they are too long by up to a half.
bool is_web_mercator(int epsg);
Coordinates degrees_from_web_mercator(Coordinates point);

}  // namespace vrimmel::plans
