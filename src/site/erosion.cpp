#include "site/erosion.hpp"

namespace vrimmel {
namespace {

Coordinates toward_level(Segment seam, double metres) {
  const Coordinates span = to_coordinates(seam.end - seam.start);
  return left_of(span) * (metres * CoordinateFrame::kTicks / norm(span));
}

}  // namespace

std::vector<Segment> eroded_seams(const Plan& plan, double clearance) {
  constexpr double kNarrowest = 0.002;  // m
  if (plan.building() == nullptr) return {};
  std::vector<Segment> seams = plan.building()->seams();
  for (size_t i = 0; i < seams.size(); i += 2) {
    const Coordinates span = to_coordinates(seams[i].end - seams[i].start);
    const double metres = norm(span) / CoordinateFrame::kTicks;
    const Point inset = nearest_point(span * (clearance / metres));
    if (!plan.mesh().seam_edges()[i] || metres < 2.0 * clearance + kNarrowest) {
      seams[i] = seams[i + 1] = {};
      continue;
    }
    seams[i] = {seams[i].start + inset, seams[i].end - inset};
    seams[i + 1] = {seams[i + 1].start - inset, seams[i + 1].end + inset};
  }
  return seams;
}

Shape eroded_plan(const Plan& plan, double clearance, const Workers& workers) {
  constexpr int kStepsPerRightAngle = 3;
  constexpr double kOverlap = 0.02;  // m
  std::vector<Shape> parts{plan.shape().grown(-clearance, kStepsPerRightAngle, workers)};
  const std::vector<Segment> seams = eroded_seams(plan, clearance);
  for (size_t i = 0; i < seams.size(); ++i) {
    if (seams[i].start == seams[i].end) continue;
    // On a short flight, the patch must stop before the other seam.
    double depth = clearance + kOverlap;
    if (const Segment other = plan.building()->seams()[i ^ 2U]; i % 2 == 1) {
      const Coordinates inward = toward_level(seams[i], 1.0) * (1.0 / CoordinateFrame::kTicks);
      for (const Point end : {other.start, other.end})
        depth = std::min(depth, 0.9 * dot(to_coordinates(end - seams[i].start), inward) /
                                    CoordinateFrame::kTicks);
    }
    const Coordinates start = to_coordinates(seams[i].start);
    const Coordinates end = to_coordinates(seams[i].end);
    const Coordinates back = toward_level(seams[i], depth);
    // That patch may then miss the eroded middle of the flight, so it spans both seams instead.
    const Segment other = seams[i ^ 2U];
    if (depth < clearance + kOverlap && !(other.start == other.end)) {
      parts.push_back(polygon_at(
          {start, end, to_coordinates(other.start), to_coordinates(other.end)}, plan.frame()));
    } else {
      parts.push_back(polygon_at({start, end, end + back, start + back}, plan.frame()));
    }
  }
  return parts.size() == 1 ? parts.front() : Shape::joining(parts);
}

Shape strips_over_seams(const Plan& plan) {
  constexpr double kHalfWidth = 0.002;  // m
  std::vector<Shape> strips;
  for (size_t i = 0; plan.building() != nullptr && i < plan.building()->seams().size(); ++i) {
    const Segment seam = plan.building()->seams()[i];
    const Coordinates start = to_coordinates(seam.start);
    const Coordinates end = to_coordinates(seam.end);
    const Coordinates aside = toward_level(seam, kHalfWidth);
    strips.push_back(
        polygon_at({start - aside, end - aside, end + aside, start + aside}, plan.frame()));
  }
  return Shape::joining(strips);
}

}  // namespace vrimmel
