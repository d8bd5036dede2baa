#pragma once

#include "site/exit_parts.hpp"
#include "vrimmel/measuring.hpp"

namespace vrimmel {

/// Finds the exit at which an agent's track ends, and its way through that exit.
class ExitFinder {
 public:
  /// `plan` is null if it is not known. The exits must outlive this.
  ExitFinder(std::span<const Exit> exits, const CoordinateFrame& frame, const Plan* plan);

  /// The nearest of the exits that are open at some time in `when`.
  std::optional<uint32_t> nearest(Point point, Window when) const;

  struct WayOut {
    std::vector<Point> points;  ///< Into the exit, and then through it.
    const ExitGeometry* part = nullptr;
    Coordinates direction = {0.0, 0.0};
  };
  /// The path from `point` through the exit. Empty if the exit is more than `reach` metres away.
  WayOut way_through(uint32_t exit, Point point, double reach) const;

  /// Whether a line lies in or at the edge of an exit part, and spans the door that the part
  /// models.
  bool is_spanned(const ExitGeometry& part, Point start, Point end) const;

 private:
  struct Part {
    ExitGeometry geometry;
    std::vector<Ring> rings;
    Bounds bounds;
  };
  struct Nearest {
    const Part* part = nullptr;
    Coordinates point = {0.0, 0.0};
    double distance = Bounds::kInfinity;
  };

  /// Improves on `best` if a part of the exit is nearer.
  bool approach(uint32_t exit, Coordinates from, Nearest& best) const;

  std::span<const Exit> exits_;
  std::vector<std::vector<Part>> parts_;  ///< By exit.
};

}  // namespace vrimmel
