#include "bake/placement.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <tuple>

#include "core/random.hpp"

namespace vrimmel {
namespace {

constexpr uint32_t kNoDisc = ~0U;

uint64_t key_of(Point cell) {
  return std::bit_cast<uint64_t>(cell);
}

}  // namespace

SpawnArea::SpawnArea(std::vector<Triangle> triangles, const Navmesh* mesh)
    : mesh_(mesh), triangles_(std::move(triangles)) {
  area_up_to_.reserve(triangles_.size());
  double area = 0.0;
  for (const Triangle& triangle : triangles_)
    area_up_to_.push_back(area += square_metres(triangle));
}

Point SpawnArea::point_at(const std::array<double, 3>& shares) const {
  const auto chosen =
      std::lower_bound(area_up_to_.begin(), area_up_to_.end() - 1, shares[0] * area_up_to_.back());
  const auto& [a, b, c] = triangles_[chosen - area_up_to_.begin()].corner;
  Coordinates share{shares[1], shares[2]};
  if (share.x + share.y > 1.0) share = Coordinates{1.0, 1.0} - share;
  return nearest_point(to_coordinates(a) + to_coordinates(b - a) * share.x +
                       to_coordinates(c - a) * share.y);
}

bool SpawnArea::connects(Point from, Point to) const {
  const std::optional<Place> place = mesh_->locate(from);
  return place && in_sight(mesh_->view(), *place, to);
}

Placer::Placer(uint64_t seed, const Parties& parties, float greatest_radius)
    : seed_(seed),
      parties_(parties),
      cell_size_(4.0 * greatest_radius * CoordinateFrame::kTicks + 4.0) {}

/// A party's later members try ever farther from the one before, and in the end anywhere.
std::optional<Point> Placer::candidate(const SpawnArea& ground, std::span<const Point> earlier,
                                       float radius, uint64_t attempt, uint32_t id) const {
  constexpr uint64_t kTriesNearby = 400;
  const auto uniform = [&](uint64_t which) {
    return unit_double(random_bits(seed_, Purpose::placement, 3 * attempt + which, id));
  };
  if (parties_.leader_of(id - 1) == id - 1 || attempt >= kTriesNearby)
    return ground.point_at({uniform(0), uniform(1), uniform(2)});
  const Vec2 way =
      unit(Vec2{static_cast<float>(uniform(0) - 0.5), static_cast<float>(uniform(1) - 0.5)});
  const auto spread = static_cast<float>(0.01 * static_cast<double>(attempt) * (uniform(2) - 0.2));
  const Point point = shifted(earlier.back(), way * (2.0F * radius + 0.35F + spread));
  return ground.connects(earlier.back(), point) ? std::optional(point) : std::nullopt;
}

Point Placer::entry_point(const SpawnArea& ground, std::span<const Point> earlier, float radius,
                          uint32_t id) const {
  for (uint64_t attempt = 0;; ++attempt) {
    if (const std::optional<Point> point = candidate(ground, earlier, radius, attempt, id))
      return *point;
  }
}

Point Placer::cell_of(Point point) const {
  return nearest_point({std::floor(point.x / cell_size_), std::floor(point.y / cell_size_)});
}

void Placer::occupy(Point point, float radius) {
  uint32_t& last = last_in_cell_.try_emplace(key_of(cell_of(point)), kNoDisc).first->second;
  discs_.push_back({point, radius, last});
  last = static_cast<uint32_t>(discs_.size() - 1);
}

bool Placer::is_free(Point point, float radius) const {
  // Cells are two diameters wide, so four cells hold every disc that could overlap.
  const auto half = static_cast<int32_t>(0.5 * cell_size_);
  const Point first = cell_of(point - Point{half, half});
  for (const Point step : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}}) {
    const auto found = last_in_cell_.find(key_of(first + step));
    if (found == last_in_cell_.end()) continue;
    for (uint32_t i = found->second; i != kNoDisc; i = discs_[i].previous_in_cell) {
      if (distance_between(point, discs_[i].centre) < radius + discs_[i].radius) return false;
    }
  }
  return true;
}

void Placer::forget_all_from(size_t first) {
  for (; discs_.size() > first; discs_.pop_back()) {
    last_in_cell_[key_of(cell_of(discs_.back().centre))] = discs_.back().previous_in_cell;
  }
}

std::vector<Point> Placer::place(const SpawnArea& ground, std::span<const float> radii,
                                 uint32_t first_id) {
  const size_t before = discs_.size();
  std::vector<Point> scattered = scatter(ground, radii, first_id);
  if (scattered.size() == radii.size()) return scattered;
  forget_all_from(before);
  std::vector<Point> packed = pack(ground.triangles(), radii, first_id);
  return packed.size() > scattered.size() ? packed : scattered;
}

/// Rejection sampling, which saturates when about half of the floor is covered.
std::vector<Point> Placer::scatter(const SpawnArea& ground, std::span<const float> radii,
                                   uint32_t first_id) {
  constexpr uint64_t kMostTries = 2000;
  std::vector<Point> points;
  for (uint64_t tries = 0; points.size() < radii.size() && tries < kMostTries;) {
    const float radius = radii[points.size()];
    const std::optional<Point> point =
        candidate(ground, points, radius, tries++, first_id + points.size());
    if (!point || !is_free(*point, radius)) continue;
    occupy(*point, radius);
    points.push_back(*point);
    tries = 0;
  }
  return points;
}

std::vector<Point> Placer::free_lattice_points(std::span<const Triangle> ground, double spacing,
                                               float radius) const {
  const double row_height = spacing * 0.5 * std::numbers::sqrt3;
  Bounds bounds;
  for (const Triangle& triangle : ground) {
    for (const Point corner : triangle.corner) bounds.include(to_coordinates(corner));
  }
  const Coordinates origin = bounds.low + Coordinates{1.0, 1.0};
  std::vector<Point> points;
  for (const Triangle& triangle : ground) {
    const auto& [a, b, c] = triangle.corner;
    const auto [south, north] = std::minmax({a.y, b.y, c.y});
    const auto first_row = static_cast<int64_t>(std::ceil((south - origin.y) / row_height));
    for (int64_t row = first_row; origin.y + static_cast<double>(row) * row_height < north; ++row) {
      const double y = origin.y + static_cast<double>(row) * row_height;
      const auto [west, east] = span_at(triangle, y);
      if (west > east) continue;
      const double start = origin.x + (row % 2 == 0 ? 0.0 : 0.5 * spacing);
      const auto end = static_cast<int64_t>(std::ceil((east - start) / spacing));
      for (auto column = static_cast<int64_t>(std::ceil((west - start) / spacing)); column < end;
           ++column) {
        const Point point = nearest_point({start + static_cast<double>(column) * spacing, y});
        if (is_free(point, radius)) points.push_back(point);
      }
    }
  }
  return points;
}

/// For denser crowds: a random choice from the widest hexagonal lattice that has enough points.
std::vector<Point> Placer::pack(std::span<const Triangle> ground, std::span<const float> radii,
                                uint32_t first_id) {
  const float radius = *std::ranges::max_element(radii);
  const double tightest = 2.0 * radius * CoordinateFrame::kTicks + 2.0;
  std::vector<Point> points;
  for (int widening = 8; widening >= 0 && points.size() < radii.size(); --widening) {
    points = free_lattice_points(ground, tightest * (1.0 + 0.04 * widening), radius);
  }
  const size_t count = std::min(points.size(), radii.size());
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bits = random_bits(seed_, Purpose::lattice, 0, first_id + i);
    std::swap(points[i], points[i + bits % (points.size() - i)]);
  }
  points.resize(count);
  if (parties_.any()) {
    // Along a serpentine, consecutive ids are near one another.
    std::ranges::sort(points, {}, [strip = static_cast<int32_t>(2.0 * tightest)](Point point) {
      const int32_t row = point.y / strip;
      return std::tuple(row, row % 2 == 0 ? point.x : -point.x, point.y);
    });
  }
  for (size_t i = 0; i < count; ++i) occupy(points[i], radii[i]);
  return points;
}

}  // namespace vrimmel
