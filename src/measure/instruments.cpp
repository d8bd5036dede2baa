#include "measure/instruments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/plan.hpp"
#include "geometry/polygon_bands.hpp"
#include "geometry/wkt.hpp"
#include "measure/windows.hpp"
#include "scenario/wording.hpp"

namespace vrimmel {
namespace {

using namespace measuring;

std::string title_of(std::string_view kind, const std::string& name) {
  return name.empty() ? fmt::format("the {}", kind) : named(kind, name);
}

/// Tells which exit a point is in or nearest to.
class ExitFinder {
 public:
  ExitFinder(std::span<const Exit> exits, const Frame& frame) : exits_(exits) {
    for (const Exit& exit : exits) {
      const Shape shape = shape_in_ticks(exit.area, named("exit", exit.name), frame);
      add_polygon(shape, polygons_);
      std::vector<Ring>& rings = rings_.emplace_back();
      for (const Outline& outline : shape.outlines()) {
        rings.push_back(outline.outer);
        rings.insert(rings.end(), outline.holes.begin(), outline.holes.end());
      }
    }
    PolygonsOf<View>::for_each_array([](auto& view, auto& values) { view = host_view_of(values); },
                                     views_, polygons_);
  }

  /// Of those that are open at some time in `when`.
  std::optional<uint32_t> nearest(Point point, Window when) const {
    std::optional<uint32_t> best;
    double least = Bounds::kInfinity;
    for (uint32_t exit = 0; exit < rings_.size(); ++exit) {
      const auto [low, high] = polygons_.polygons[exit].box;
      const Point in_box{std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
      const Timetable& timetable = exits_[exit].timetable;
      const auto next_switch = std::ranges::upper_bound(timetable.switches, when.start);
      const bool is_open = timetable.is_open_at(when.start) ||
                           (next_switch != timetable.switches.end() && *next_switch <= when.end);
      if (!is_open || norm(to_coordinates(in_box - point)) >= least) continue;
      const double distance = contains(views_, exit, point) ? 0.0 : to_border(exit, point);
      if (distance >= least) continue;
      least = distance;
      best = exit;
    }
    return best;
  }

 private:
  double to_border(uint32_t exit, Point point) const {
    const Coordinates from = to_coordinates(point);
    double least = Bounds::kInfinity;
    for (const Ring& ring : rings_[exit]) {
      for (size_t i = 1; i < ring.size(); ++i)
        least = std::min(least, norm(nearest_on_segment(ring[i - 1] - from, ring[i] - from, {})));
    }
    return least;
  }

  std::span<const Exit> exits_;
  PolygonsOf<HostArray> polygons_;
  PolygonsOf<View> views_;
  std::vector<std::vector<Ring>> rings_;
};

}  // namespace

Instruments::Instruments(const Measuring& measuring, std::span<const Door> doors,
                         const Coverage& coverage, std::vector<std::string>& warnings)
    : frame_(coverage.frame),
      frames_per_second_(coverage.frames_per_second),
      frames_(coverage.frames),
      alarm_(measuring.alarm),
      lines_(measuring.lines),
      areas_(measuring.areas),
      map_(measuring, frame_, coverage.plan, coverage.bounds, frames_per_second_) {
  constexpr size_t kMostOccupancies = 64'000'000;
  if (areas_.size() * frames_ > kMostOccupancies) {
    throw InputError(areas_.front().area.origin,
                     fmt::format("{} frames in {} areas are too many to keep; the most is {} in "
                                 "all. Shorten the time, or lower the frame rate",
                                 frames_, areas_.size(), kMostOccupancies));
  }
  const auto warn_if_off_plan = [&](bool is_off, const std::string& what, const Location& where) {
    if (is_off) warnings.emplace_back(InputError(where, what + " lies off the plan").what());
  };
  for (const Door& door : doors) lines_.push_back({door.name, door.line});
  for (const MeasuredLine& line : lines_) {
    const auto first = static_cast<uint32_t>(layout_.line_points.size());
    Bounds bounds;
    for (const Point point : line_in_ticks(line.line, title_of("line", line.name), frame_)) {
      layout_.line_points.push_back(point);
      bounds.include(to_coordinates(point));
    }
    layout_.lines.push_back({{nearest_point(bounds.low), nearest_point(bounds.high)},
                             first,
                             static_cast<uint32_t>(layout_.line_points.size())});
    const auto [low, high] = coverage.bounds;
    warn_if_off_plan(coverage.plan && (bounds.high.x < low.x || bounds.low.x > high.x ||
                                       bounds.high.y < low.y || bounds.low.y > high.y),
                     title_of("line", line.name), line.line.origin);
  }
  for (const MeasuredArea& area : areas_) {
    const Shape shape = shape_in_ticks(area.area, title_of("area", area.name), frame_);
    add_polygon(shape, layout_.areas);
    square_metres_.push_back(shape.square_metres());
    warn_if_off_plan(coverage.plan && shape.within(*coverage.plan).empty(),
                     title_of("area", area.name), area.area.origin);
  }
}

HostGauges Instruments::blank_gauges() const {
  HostGauges gauges = layout_;
  gauges.occupancies.resize(areas_.size() * frames_);
  gauges.nodes = map_.blank_nodes();
  return gauges;
}

void Instruments::make_room(size_t people, HostGauges& gauges) {
  gauges.tracks.resize(people);
  gauges.trails.resize(gauges.areas.polygons.empty() ? 0 : people);
  gauges.crossings.resize(people * gauges.lines.size());
}

void Instruments::read_people(const HostGauges& gauges, uint32_t frames, const RunDescription& run,
                              std::span<const uint32_t> ids, Survey& survey) const {
  const ExitFinder exits(run.exits, frame_);
  for (const Exit& exit : run.exits) survey.exits.push_back({exit.name, {}});
  std::vector<uint64_t> last_ids;
  for (const GroupDescription& group : run.groups) {
    last_ids.push_back((last_ids.empty() ? 0 : last_ids.back()) + group.people);
    survey.groups.push_back(group.name.empty() ? fmt::format("group {}", last_ids.size())
                                               : group.name);
  }
  for (uint32_t i = 0; i < gauges.tracks.size(); ++i) {
    const Track& track = gauges.tracks[i];
    if (track.end_frame == 0) continue;
    PersonSurvey& person = survey.people.emplace_back();
    person.id = ids.empty() ? i + 1 : ids[i];
    if (const auto group = std::ranges::lower_bound(last_ids, person.id); group != last_ids.end())
      person.group = group - last_ids.begin();
    person.entered = track.first_frame / frames_per_second_;
    person.travel_time = (track.end_frame - 1 - track.first_frame) / frames_per_second_;
    if (track.end_frame == frames) continue;
    const double left = track.end_frame / frames_per_second_;
    person.left = left;
    survey.leaving_times.push_back(left);
    const double gone = static_cast<double>(run.first_frame) + track.end_frame;
    person.exit = exits.nearest(track.position,
                                {(gone - 1.0) / frames_per_second_, gone / frames_per_second_});
    if (person.exit) survey.exits[*person.exit].leaving_times.push_back(left);
  }
  if (!ids.empty()) std::ranges::sort(survey.people, {}, &PersonSurvey::id);
  std::ranges::sort(survey.leaving_times);
  for (ExitSurvey& exit : survey.exits) std::ranges::sort(exit.leaving_times);
}

Survey Instruments::read(const HostGauges& gauges, uint32_t frames, const RunDescription& run,
                         std::span<const uint32_t> ids) const {
  Survey survey{frames_per_second_, (frames - 1) / frames_per_second_};
  survey.alarm = alarm_;
  read_people(gauges, frames, run, ids, survey);
  for (size_t index = 0; index < lines_.size(); ++index) {
    LineSurvey& line = survey.lines.emplace_back();
    line.name = lines_[index].name;
    for (size_t i = index; i < gauges.crossings.size(); i += lines_.size()) {
      const Crossing crossing = gauges.crossings[i];
      if (crossing.has_happened == 0) continue;
      line.crossing_times.push_back(static_cast<double>(crossing.time) / kFrameParts /
                                    frames_per_second_);
      line.measures.left_to_right += crossing.is_from_left;
    }
    std::ranges::sort(line.crossing_times);
    settle_line(lines_[index].window, survey.duration, line);
  }
  for (size_t index = 0; index < areas_.size(); ++index) {
    AreaSurvey& area = survey.areas.emplace_back();
    area.name = areas_[index].name;
    std::vector<Occupancy> sums(frames);
    for (size_t frame = 0; frame < frames; ++frame)
      sums[frame] = gauges.occupancies[frame * areas_.size() + index];
    for (const Occupancy& sum : sums)
      area.frames.push_back({sum.heads, mean_speed(sum, frames_per_second_)});
    area.window =
        window_within(areas_[index].window.value_or(Window{0.0, survey.duration}), survey.duration);
    area.measures = measures_in(sums, square_metres_[index], area.window, frames_per_second_);
  }
  survey.maps = map_.read(gauges.nodes);
  return survey;
}

}  // namespace vrimmel
