#include "paths/drawing.hpp"

#include <fmt/format.h>

#include "draw/plan_canvas.hpp"
#include "geometry/wkt.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kCostly = "#8a6d3b";
constexpr std::string_view kCheap = "#4fb286";
constexpr std::string_view kClosed = "#c9a3d9";
constexpr std::string_view kExpanded = "#56a8e0";
constexpr std::string_view kChannel = "#ffd966";
constexpr std::string_view kGraph = "#7b8794";
constexpr std::string_view kPath = "#d62728";
constexpr std::string_view kStart = "#1a9850";
constexpr std::string_view kGoal = "#111111";

std::vector<Outline> ground_of(const Pathing& pathing) {
  const std::optional<Grid>& cells = pathing.cells();
  return pathing.access_classes() == nullptr && cells
             ? outlines_of(*cells)
             : (*pathing.access_classes())[0].shape().outlines();
}

class Artist {
 public:
  explicit Artist(const Pathing& pathing)
      : pathing_(pathing),
        ground_(ground_of(pathing)),
        bounds_(with_margin(bounds_of(ground_), 0.006)),
        svg_(bounds_, pathing.y_points_down()) {}

  std::string draw(const Sketch& sketch) && {
    draw_channel(sketch.trace);
    if (const std::optional<Grid>& cells = pathing_.cells(); cells && cells->has_costs())
      draw_cell_costs(*cells);
    if (pathing_.access_classes() != nullptr) draw_regions(*pathing_.access_classes());
    draw_representation();
    svg_.begin("map", filled(kWallColour));
    svg_.add_box(bounds_.low, bounds_.high);
    svg_.add_outlines(ground_);
    draw_expanded(sketch.trace);
    draw_paths(sketch);
    return std::move(svg_).finish(title_of(sketch.results));
  }

 private:
  Coordinates ticks_of(Position position) const {
    return pathing_.frame().to_ticks({position.x, position.y});
  }

  /// The farther from 1, the deeper the colour.
  void begin_cost(double cost, size_t index) {
    const double depth = 0.15 + 0.6 * (1.0 - std::min(cost, 1.0 / cost));
    svg_.begin(fmt::format("cost-{}", index),
               cost == 1.0 ? filled("white") : filled(cost > 1.0 ? kCostly : kCheap, depth));
    if (cost != 1.0) svg_.add_key(cost > 1.0 ? kCostly : kCheap, cost > 1.0 ? "costly" : "cheap");
  }

  void draw_cell_costs(const Grid& grid) {
    std::map<float, std::vector<std::pair<Point, Point>>> runs;
    for (uint32_t first = 0, end = 1; end < grid.size(); ++end) {
      if (grid.is_free(end) == grid.is_free(first) && grid.cost_of(end) == grid.cost_of(first))
        continue;
      if (grid.is_free(first) && grid.cost_of(first) != 1.0F) {
        runs[grid.cost_of(first)].emplace_back(grid.cell_of(first),
                                               grid.cell_of(end) + Point{0, 1});
      }
      first = end;
    }
    for (const auto& [cost, boxes] : runs) {
      begin_cost(cost, ++cost_layers_);
      for (const auto& [low, high] : boxes) svg_.add_box(grid.corner_of(low), grid.corner_of(high));
    }
  }

  void draw_regions(const AccessClasses& access_classes) {
    const Shape& plan = access_classes[0].shape();
    for (size_t i = 0; i < access_classes.costs().size(); ++i) {
      Shape shape = access_classes.costs()[i].shape.within(plan);
      for (const CostRegion& later : std::span(access_classes.costs()).subspan(i + 1))
        shape = shape.without(later.shape);
      begin_cost(access_classes.costs()[i].cost, ++cost_layers_);
      svg_.add_outlines(shape.outlines());
    }
    if (pathing_.access_class() == 0) return;
    svg_.begin("closed", filled(kClosed));
    svg_.add_outlines(
        Shape::joining(access_classes.closed_in(pathing_.access_class())).within(plan).outlines());
    svg_.add_key(kClosed, "closed");
  }

  void draw_channel(const Trace& trace) {
    if (trace.channel.empty()) return;
    svg_.begin("channel", fmt::format(R"(fill="{}" fill-opacity="0.6")", kChannel));
    for (const Ring& ring : trace.channel) svg_.add_line(ring);
    svg_.add_key(kChannel, "channel");
  }

  void draw_representation() {
    constexpr size_t kMostTriangles = 50'000;  // More would be a grey blur.
    const RouteMesh* eroded = pathing_.eroded();
    if (pathing_.kind() == PlannerKind::waypoints) {
      svg_.begin("graph", stroked(kGraph, 1.2));
      for (const GraphLink& link : pathing_.graph())
        svg_.add_line({{ticks_of(link.from), ticks_of(link.to)}});
      svg_.add_key(kGraph, "graph");
    } else if (!is_on_grid(pathing_.kind()) && eroded->triangles().size() <= kMostTriangles) {
      svg_.begin("mesh", stroked(kGraph, 0.4, 0.35));
      for (int32_t i = 0; i < std::ssize(eroded->triangles()); ++i) {
        const Triangle& triangle = eroded->triangles()[i];
        for (int edge = 0; edge < 3; ++edge) {
          if (triangle.across[edge] > i) continue;
          svg_.add_line({{to_coordinates(triangle.corner[edge]),
                          to_coordinates(triangle.corner[next_of(edge)])}});
        }
      }
    }
  }

  void draw_expanded(const Trace& trace) {
    if (trace.expanded.empty()) return;
    svg_.add_key(kExpanded, "expanded");
    if (trace.cell > 0.0) return draw_expanded_cells(trace);
    for (const bool points : {false, true}) {
      svg_.begin(points ? "expanded" : "expanded-intervals",
                 stroked(kExpanded, points ? 5.0 : 1.2, 0.9));
      for (const auto& [a, b] : trace.expanded) {
        if ((a == b) == points) svg_.add_line({{a, b}});
      }
    }
  }

  /// In runs along rows, which keeps the file small.
  void draw_expanded_cells(const Trace& trace) {
    constexpr double kLeastPixels = 3.0;
    std::vector<std::pair<double, double>> cells;
    cells.reserve(trace.expanded.size());
    for (const auto& cell : trace.expanded) cells.emplace_back(cell.first.y, cell.first.x);
    std::ranges::sort(cells);
    const bool are_few = pathing_.kind() == PlannerKind::jps;
    const double half =
        std::max(0.5 * trace.cell, are_few ? kLeastPixels / svg_.pixels_per_tick() : 0.0);
    svg_.begin("expanded",
               fmt::format(R"(fill="{}" fill-opacity="{}")", kExpanded, are_few ? 1.0 : 0.55));
    for (size_t first = 0, last = 0; first < cells.size(); first = ++last) {
      while (last + 1 < cells.size() && cells[last + 1].first == cells[first].first &&
             cells[last + 1].second - cells[last].second < 1.5 * trace.cell) {
        ++last;
      }
      svg_.add_box({cells[first].second - half, cells[first].first - half},
                   {cells[last].second + half, cells[last].first + half});
    }
  }

  void draw_paths(const Sketch& sketch) {
    const bool is_one = sketch.results.size() == 1;
    const auto add_paths = [&] {
      for (const PathResult& result : sketch.results) {
        Ring line;
        for (const Position& point : result.points) line.push_back(ticks_of(point));
        svg_.add_line(line);
      }
    };
    if (is_one && pathing_.radius() > 0.0) {
      svg_.begin(
          "body",
          stroked(kPath, 2.0 * pathing_.radius() * CoordinateFrame::kTicks * svg_.pixels_per_tick(),
                  0.2));
      add_paths();
    }
    svg_.begin("path", stroked(kPath, is_one ? 2.5 : 1.0, is_one ? 1.0 : 0.7));
    add_paths();
    svg_.add_key(kPath, "path");
    draw_ends("start", kStart, sketch.starts, is_one);
    draw_ends("goal", kGoal, sketch.goals, is_one);
  }

  void draw_ends(const std::string& name, std::string_view colour, std::span<const Position> ends,
                 bool is_one) {
    svg_.begin(name, stroked(colour, is_one ? 11.0 : 4.0));
    for (const Position& end : ends) svg_.add_dot(ticks_of(end));
    svg_.add_key(colour, name);
  }

  std::string title_of(std::span<const PathResult> results) const {
    const std::string_view planner = name_of(pathing_.kind());
    if (results.size() != 1) {
      return fmt::format("{}: {} of {} paths found", planner,
                         std::ranges::count(results, PathStatus::found, &PathResult::status),
                         results.size());
    }
    const PathResult& result = results.front();
    if (result.status != PathStatus::found)
      return fmt::format("{}: {}: {}", planner, name_of(result.status), result.reason);
    return fmt::format("{}: {:.3f} m, {}; nodes expanded: {}", planner, result.length,
                       guarantee_of(result, pathing_.kind()), result.expanded);
  }

  const Pathing& pathing_;
  std::vector<Outline> ground_;
  Bounds bounds_;
  PlanCanvas svg_;
  size_t cost_layers_ = 0;
};

}  // namespace

std::string draw(const Pathing& pathing, const Sketch& sketch) {
  return Artist(pathing).draw(sketch);
}

}  // namespace vrimmel
