// Turns drawn lines into outlines. Lengths are in metres. Each function may throw ShapeError.
#pragma once

#include <optional>

#include "geometry/shape.hpp"

namespace vrimmel {

inline bool is_closed(const Ring& line) {
  return line.size() > 3 && line.front() == line.back();
}

struct JoinedLines {
  std::vector<Ring> rings;           ///< The outer ring of each set of connected lines.
  std::vector<Ring> loose;           ///< All else: stubs, partitions and what never closes.
  std::vector<Coordinates> bridged;  ///< Ends that fell short of another line.
};

/// Lines join where they cross, and where one ends within `tolerance` of another.
JoinedLines join_lines(std::span<const Ring> lines, double tolerance, const CoordinateFrame& frame);

struct Nest {
  std::optional<uint32_t> parent;  ///< The smallest ring that holds it.
  bool is_repeat = false;          ///< An earlier ring is the same.
};

/// A ring may stick out of its parent by `tolerance`.
std::vector<Nest> nests_of(std::span<const Ring> rings, double tolerance);

enum class Ends : std::uint8_t { flat, round };

/// The strips along lines. With round ends, a line of one point gives a disc.
std::vector<Outline> strips_along(std::span<const Ring> lines, double width, Ends ends);

Outline convex_hull_of(std::span<const Ring> lines);

/// Simplifies outlines within `tolerance`, without making any borders cross.
std::vector<Outline> straightened(std::span<const Outline> outlines, double tolerance);

}  // namespace vrimmel
