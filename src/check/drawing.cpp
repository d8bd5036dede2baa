// What `check --svg` draws.
#include <fmt/format.h>

#include "check/findings.hpp"
#include "draw/plan_canvas.hpp"
#include "files/text_file.hpp"
#include "geometry/wkt.hpp"
#include "plans/outlining.hpp"
#include "vrimmel/check.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kExit = "#1a9850";
constexpr std::string_view kStart = "#56a8e0";
constexpr std::string_view kRegion = "#d8c48a";
constexpr std::string_view kDoor = "#8a4b08";
constexpr std::string_view kCutOff = "#c9a3d9";
constexpr std::string_view kGap = "#d62728";
constexpr std::string_view kRepair = "#ff9f1c";
constexpr std::string_view kDropped = "#e6dc9e";
constexpr std::string_view kGrid = "#8894a4";

/// The smallest step not below `least` that is 1, 2 or 5 times a power of ten.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10.0 * power;
}

/// The plan, and what was dropped around it, unless that would shrink the plan to a speck.
Bounds view_of(const Plan& plan, const PlanReading& reading) {
  Bounds view = plan.bounds();
  for (const DroppedPart& part : reading.dropped) {
    const Bounds box = bounds_of(read_wkt(part.wkt));
    view.include(plan.frame().to_ticks(box.low));
    view.include(plan.frame().to_ticks(box.high));
  }
  return with_margin(view.within(with_margin(plan.bounds(), 1.0)), 0.03);
}

class PlanArtist {
 public:
  PlanArtist(const Plan& plan, Findings findings, const PlanReading& reading)
      : plan_(plan),
        findings_(std::move(findings)),
        bounds_(view_of(plan, reading)),
        svg_(bounds_, false) {
    svg_.begin("cut-off", filled(kCutOff));
    for (const Findings::Pocket& pocket : findings_.cut_off) {
      svg_.add_outlines(pocket.eroded.grown(findings_.clearance).outlines());
      svg_.add_key(kCutOff, "cut off");
    }
  }

  void add_area(const Area& area, std::string_view colour, const std::string& kind) {
    constexpr double kLeastPixels = 8.0;
    const Shape shape = plan_.shape_of(area, kind);
    svg_.begin(fmt::format("{}-{}", kind, ++areas_), filled(colour, 0.6));
    svg_.add_outlines(shape.outlines());
    svg_.add_key(colour, kind);
    if (norm(shape.bounds().size()) * svg_.pixels_per_tick() < kLeastPixels)
      tiny_[colour].push_back(shape.point_inside());
  }

  void add_walls() {
    svg_.begin("walls", filled(kWallColour));
    svg_.add_box(bounds_.low, bounds_.high);
    const std::vector<Outline> ground = plan_.shape().outlines();
    svg_.add_outlines(ground);
    // On a large plan, thin walls or thin streets would vanish, so stroke whichever is thin.
    const double width =
        plans::mean_width(plan_.shape().square_metres(), plan_.shape().metres_around());
    const bool is_thin = width * CoordinateFrame::kTicks * svg_.pixels_per_tick() < 2.0;
    svg_.begin("borders", stroked(is_thin ? "#ffffff" : kWallColour, 0.6));
    svg_.add_outlines(ground);
    draw_grid();
  }

  void add_door(const Line& line) {
    Ring points;
    for (const Point point : line_in_ticks(line, "a door", plan_.frame()))
      points.push_back(to_coordinates(point));
    svg_.begin(fmt::format("door-{}", ++areas_), stroked(kDoor, 3.0));
    svg_.add_line(points);
    svg_.add_key(kDoor, "door");
  }

  void add_dots(std::span<const Position> places, std::string_view colour, const std::string& kind,
                double pixels) {
    svg_.begin(kind, stroked(colour, pixels, 0.85));
    for (const Position& place : places) {
      svg_.add_dot(plan_.frame().to_ticks({place.x, place.y}));
      svg_.add_key(colour, kind);
    }
  }

  std::string finish(const Area& walkable, const PlanReading& reading) && {
    add_dropped(reading);
    svg_.begin("marked-doors", stroked(kDoor, 3.0));
    for (const MarkedDoor& door : reading.doors) {
      svg_.add_line({{plan_.frame().to_ticks({door.start.x, door.start.y}),
                      plan_.frame().to_ticks({door.end.x, door.end.y})}});
      svg_.add_key(kDoor, "door");
    }
    for (const auto& [colour, middles] : tiny_) {
      svg_.begin(fmt::format("small-{}", ++areas_), stroked(colour, 8.0));
      for (const Coordinates& middle : middles) svg_.add_dot(middle);
    }
    add_dots(reading.repaired_at, kRepair, "repaired", 7.0);
    std::vector<Position> gaps;
    gaps.reserve(findings_.gaps.size());
    for (const Narrows& gap : findings_.gaps) gaps.push_back({gap.middle.x, gap.middle.y});
    add_dots(gaps, kGap, "too narrow", 5.0);
    const std::string name = std::filesystem::path(walkable.origin.file).filename().string();
    return std::move(svg_).finish(fmt::format("{}{:.1f} m2 of floor; the grid is in metres",
                                              name.empty() ? "" : excerpt(name) + ": ",
                                              plan_.shape().square_metres()));
  }

 private:
  void add_dropped(const PlanReading& reading) {
    const CoordinateFrame& frame = plan_.frame();
    const Outline view{ring_around({frame.to_metres(bounds_.low), frame.to_metres(bounds_.high)}),
                       {}};
    for (const DroppedPart& part : reading.dropped) {
      Mending mending{true};
      svg_.begin(fmt::format("dropped-{}", ++areas_), filled(kDropped, 0.9));
      svg_.add_outlines(Shape::covering(read_wkt(part.wkt), frame, mending)
                            .within(Shape::covering({&view, 1}, frame))
                            .outlines());
      svg_.add_key(kDropped, "left out");
    }
  }

  /// A labelled grid, from which users can read the coordinates of their exits.
  void draw_grid() {
    const CoordinateFrame& frame = plan_.frame();
    const Coordinates low = frame.to_metres(bounds_.low);
    const Coordinates high = frame.to_metres(bounds_.high);
    const double step = round_step(std::max(high.x - low.x, high.y - low.y) / 12.0);
    const auto for_each_step = [&](double from, double to, auto visit) {
      for (auto i = std::llround(std::ceil(from / step)); step * static_cast<double>(i) < to; ++i)
        visit(step * static_cast<double>(i));
    };
    svg_.begin("grid", stroked(kGrid, 0.5, 0.5));
    for_each_step(low.x, high.x - 0.4 * step, [&](double x) {
      svg_.add_line({{frame.to_ticks({x, low.y}), frame.to_ticks({x, high.y})}});
      svg_.add_label(frame.to_ticks({x, low.y}), fmt::format("{:.10g}", x));
    });
    for_each_step(low.y + 0.25 * step, high.y - 0.2 * step, [&](double y) {
      svg_.add_line({{frame.to_ticks({low.x, y}), frame.to_ticks({high.x, y})}});
      svg_.add_label(frame.to_ticks({low.x, y}), fmt::format("{:.10g}", y));
    });
  }

  const Plan& plan_;
  Findings findings_;
  Bounds bounds_;
  PlanCanvas svg_;
  size_t areas_ = 0;
  std::map<std::string_view, std::vector<Coordinates>> tiny_;  ///< By colour.
};

}  // namespace

std::string draw_plan(const LoadedPlan& plan) {
  const Plan meshed(plan.walkable, {});
  PlanArtist artist(meshed, inspect(meshed, plan), plan.reading);
  if (plan.sources) artist.add_area(*plan.sources, kStart, "start");
  artist.add_walls();
  for (const Area& exit : plan.exits) artist.add_area(exit, kExit, "exit");
  return std::move(artist).finish(plan.walkable, plan.reading);
}

std::string draw_plan(const Scenario& scenario) {
  constexpr size_t kMostStarts = 10'000;
  const Plan plan(scenario.walkable, scenario.obstacles);
  PlanArtist artist(plan, inspect(plan, scenario), scenario.reading);
  for (const Region& region : scenario.regions) artist.add_area(region.area, kRegion, "region");
  std::vector<Position> starts;
  for (const Group& group : scenario.groups) {
    if (group.area) artist.add_area(*group.area, kStart, "start");
    for (size_t i = 0; i < std::min(group.starts.size(), kMostStarts); ++i)
      starts.push_back(group.starts[i].position);
    for (const TripBatch& trip :
         std::span(group.trips).first(std::min(group.trips.size(), kMostStarts))) {
      if (const auto* centre = std::get_if<Position>(&trip.origin)) starts.push_back(*centre);
    }
  }
  artist.add_walls();
  for (const Exit& exit : scenario.exits) artist.add_area(exit.area, kExit, "exit");
  for (const Door& door : scenario.doors) artist.add_door(door.line);
  artist.add_dots(starts, kStart, "start", 4.0);
  return std::move(artist).finish(scenario.walkable, scenario.reading);
}

}  // namespace vrimmel
