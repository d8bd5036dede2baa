#pragma once

#include <array>

#include "geometry/coordinate_frame.hpp"
#include "vrimmel/plan_file.hpp"

namespace vrimmel::plans {

/// Repairing the flaws up to `self_touch` does not change the shape as a person would read it.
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

  /// Adds one sentence for each kind of flaw to `reading`.
  void report(PlanReading& reading) const;
  /// A short list of the repairs that change the shape. Empty if there are none.
  std::string summary() const;

 private:
  struct Tally {
    size_t count = 0;
    std::vector<Coordinates> places;
  };
  std::array<Tally, static_cast<size_t>(Flaw::sliver) + 1> tallies_;
};

}  // namespace vrimmel::plans
