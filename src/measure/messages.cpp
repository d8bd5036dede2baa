// Formats a trajectory's measures as JSON, and their warnings as text.
#include <nlohmann/json.hpp>

#include "vrimmel/measure.hpp"

namespace vrimmel {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(std::optional<double> value) {
  return value ? Json(*value) : Json(nullptr);
}

}  // namespace

std::string to_json(const Measures& measures) {
  Json report{{"people", measures.people},
              {"duration_s", measures.duration},
              {"mean_travel_time_s", measures.mean_travel_time},
              {"window_s", {measures.window.start, measures.window.end}},
              {"flow_per_s", nullptr},
              {"density_per_m2", nullptr},
              {"speed_m_s", nullptr}};
  if (const auto& line = measures.line) {
    report["flow_per_s"] = or_null(line->flow);
    report["window_flow_per_s"] = or_null(line->window_flow);
    report["crossings"] = line->crossings;
    report["left_to_right"] = line->left_to_right;
    report["right_to_left"] = line->crossings - line->left_to_right;
    report["last_left_to_right_s"] = or_null(line->last_left_to_right);
    report["last_right_to_left_s"] = or_null(line->last_right_to_left);
    report["left_to_right_flow_per_s"] = or_null(line->left_to_right_flow);
    report["right_to_left_flow_per_s"] = or_null(line->right_to_left_flow);
    report["first_crossing_s"] = or_null(line->first_crossing);
    report["last_crossing_s"] = or_null(line->last_crossing);
  }
  if (const auto& area = measures.area) {
    report["density_per_m2"] = area->density;
    report["speed_m_s"] = or_null(area->speed);
    report["peak_density_per_m2"] = area->peak_density;
    report["area_m2"] = area->area;
  }
  return report.dump();
}

std::vector<std::string> warnings_of(const Measures& measures) {
  const std::string advice = ". It is in metres, whatever the trajectory's unit";
  std::vector<std::string> warnings;
  if (measures.line && measures.line->crossings == 0)
    warnings.push_back("nobody crosses the line" + advice);
  if (measures.area && measures.area->peak_density == 0.0)
    warnings.push_back("nobody is in the area during the window" + advice);
  return warnings;
}

}  // namespace vrimmel
