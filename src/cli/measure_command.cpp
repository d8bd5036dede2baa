#include <fmt/format.h>

#include "cli/program.hpp"
#include "plans/reader.hpp"
#include "scenario/given_shape.hpp"
#include "trajectory/reader.hpp"
#include "vrimmel/measure.hpp"

namespace vrimmel::cli {
namespace {

void print_text(const Measures& measures) {
  fmt::print("People   {} over {:.1f} s, each for {:.1f} s on average\n", measures.people,
             measures.duration, measures.mean_travel_time);
  if (!measures.line && !measures.area) return;
  fmt::print("Window   {:.2f} to {:.2f} s\n", measures.window.start, measures.window.end);
  if (const auto& line = measures.line) {
    fmt::print("Crossed  {}, of whom {} from the line's left to its right\n", line->crossings,
               line->left_to_right);
    if (line->flow) {
      fmt::print("Flow     {:.3f} per s from {:.2f} to {:.2f} s; {:.3f} in the window\n",
                 *line->flow, line->first_crossing.value_or(0), line->last_crossing.value_or(0),
                 line->window_flow.value_or(0));
    }
  }
  if (const auto& area = measures.area) {
    fmt::print("Density  {:.3f} per m2 in {:.2f} m2; {:.3f} at most\n", area->density, area->area,
               area->peak_density);
    if (area->speed) fmt::print("Speed    {:.3f} m/s\n", *area->speed);
  }
}

MeasureRequest shapes_of(const MeasureOptions& options) {
  // Opening a text trajectory reads it all, so fetch its CRS only if a shape may be georeferenced.
  const auto may_be_from_map = [](const std::optional<std::string>& given) {
    const std::string text = lower_case(given.value_or(""));
    return given && (is_wkt_text(*given, {}) ? text.starts_with("srid") : !text.ends_with(".wkt"));
  };
  plans::Reader reader(may_be_from_map(options.line) || may_be_from_map(options.area)
                           ? open_trajectory(options.trajectory, options.hints)->facts.run.crs
                           : "");
  MeasureRequest request;
  if (options.line) request.line = reader.line(shape_given_as(*options.line, "--line"));
  if (options.area)
    request.area = reader.area(shape_given_as(*options.area, "--area"), plans::Purpose::area);
  print_warnings(reader.reading().warnings);
  return request;
}

void write_survey(const MeasureOptions& options, const MeasureRequest& request, Window window) {
  Scenario scenario;
  if (!options.scenario.empty()) scenario = load_scenario(options.scenario, options.overrides);
  prepare_tables(options.output, {options.trajectory});
  Measuring& measuring = scenario.measuring ? *scenario.measuring : scenario.measuring.emplace();
  if (request.line) measuring.lines.push_back({"line", *request.line, request.window});
  if (request.area) {
    measuring.areas.push_back({"area", *request.area});
    if (window.start < window.end) measuring.areas.back().window = window;
  }
  write_tables(survey(options.trajectory, scenario, options.hints), options.output);
}

}  // namespace

Outcome measure_command(const MeasureOptions& options) {
  MeasureRequest request = shapes_of(options);
  if (!options.window.empty()) request.window = {options.window.front(), options.window.back()};
  const Measures measures = measure(options.trajectory, request, options.hints);
  print_warnings(warnings_of(measures));
  if (!options.output.empty()) write_survey(options, request, measures.window);
  if (options.json) {
    fmt::print("{}\n", to_json(measures));
  } else {
    print_text(measures);
  }
  return Outcome::done;
}

}  // namespace vrimmel::cli
