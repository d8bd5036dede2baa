#pragma once

#include <array>

#include "geometry/coordinate_frame.hpp"
#include "vrimmel/plan_file.hpp"

namespace vrimmel::plans {

/// The repair of those up to `self_touch` leaves the shape as anybody would have read it.
enum class Flaw : std::uint8_t {
  repeated_point,
  repeated_outline,
  self_touch,
  self_crossing,
  loose_end,
  gap,
  slit,
  sliver,
};

class Repairs {
 public:
  void add(Flaw flaw, Coordinates where);
  bool change_the_shape() const;

  /// One sentence for each kind.
  void report(PlanReading& reading) const;
  /// Of those that change the shape, in a few words; empty if there are none.
  std::string summary() const;

 private:
  struct Tally {
    size_t count = 0;
    std::vector<Coordinates> places;
  };
  std::array<Tally, static_cast<size_t>(Flaw::sliver) + 1> tallies_;
};

}  // namespace vrimmel::plans
