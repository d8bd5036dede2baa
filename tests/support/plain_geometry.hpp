// Geometry by brute force in doubles, which shares nothing with the meshes that it checks.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "geometry/shape.hpp"

namespace vrimmel::test {

struct Line {
  Coordinates a;
  Coordinates b;
};

std::vector<Line> lines_of(const std::vector<Outline>& outlines);

/// Whether the two cross at a point inside both.
bool cross_properly(const Line& one, const Line& other);
bool is_inside(const std::vector<Line>& border, Coordinates point);
double distance_to(const std::vector<Line>& lines, Coordinates point);

/// Lengths of shortest paths, by Dijkstra's algorithm on the graph of corners that see each other.
class VisibilityOracle {
 public:
  explicit VisibilityOracle(std::vector<Line> border);

  /// To the nearest point of any of `goals`.
  void aim_at(std::vector<Line> goals);
  /// Infinite if there is no way.
  double distance_from(Coordinates start) const;

 private:
  bool sees(Coordinates from, Coordinates to) const;
  double straight_to_goal(Coordinates from) const;

  std::vector<Line> border_;
  std::vector<Line> goals_;
  std::vector<double> distances_;
};

/// A seeded stream of numbers that is the same with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }
  int below(int count) { return static_cast<int>(engine_() % count); }

 private:
  std::mt19937_64 engine_;
};

std::string box(double west, double south, double east, double north);

/// Blocks, thin walls and triangles at any angle, which may overlap each other and the border of
/// the square from (0, 0) to (size, size).
std::vector<std::string> random_obstacles(Dice& dice, int count, double size);

}  // namespace vrimmel::test
