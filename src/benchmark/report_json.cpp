#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "benchmark/report.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel::benchmark {
namespace {

using Json = nlohmann::ordered_json;

Json setting_of(const Report& report) {
  return {{"format", 1},
          {"version", version()},
          {"workload", report.workload},
          {"density", report.density ? Json(*report.density) : Json()},
          {"processor", report.processor},
          {"warm_up", report.method.warm_up},
          {"steps", report.method.steps},
          {"repeats", report.method.repeats},
          {"worlds", report.method.worlds > 0 ? Json(report.method.worlds) : Json()}};
}

void add_spread(Json& json, const std::string& key, const Spread& seconds) {
  json[key] = 1e3 * seconds.median;
  json[key + "_min"] = 1e3 * seconds.least;
  json[key + "_max"] = 1e3 * seconds.greatest;
}

Json figures_of(const Report& report, const Measurement& one) {
  Json json{{"agents", one.agents},
            {"present", one.present},
            {"model", vrimmel::name_of(one.model)},
            {"backend", one.backend},
            {"hardware", one.hardware},
            {"search", name_of(one.search)},
            {"agent_steps_per_s", one.agent_steps_per_second()}};
  add_spread(json, "ms_per_step", one.step);
  if (one.with_frames) add_spread(json, "ms_per_step_with_frames", *one.with_frames);
  if (const Measurement* reference = report.reference_for(one)) {
    json["speedup"] = reference->step.median / one.step.median;
    if (one.with_frames)
      json["speedup_with_frames"] = reference->step.median / one.with_frames->median;
  }
  for (const PassTime& pass : one.passes) json["passes"][pass.name] = 1e3 * pass.seconds;
  json["setup_s"] = one.setup_seconds;
  json["infeasible_share"] = one.infeasible_share;
  json["backend_memory_mb"] = static_cast<double>(one.backend_bytes) / 1e6;
  json["peak_host_memory_mb"] = one.peak_host_bytes / 1e6;
  json["state_hash"] = fmt::format("{:016x}", one.state_hash);
  return json;
}

/// Replaces invalid UTF-8, which a file name may contain.
std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string as_json(const Report& report) {
  Json json = setting_of(report);
  for (const Measurement& one : report.measurements)
    json["results"].push_back(figures_of(report, one));
  json["crossings"] = Json::array();
  for (const std::string& label : report.labels()) {
    const std::optional<Crossing> crossing = crossing_of(report, label);
    if (!crossing) continue;
    constexpr std::array kKinds{"faster_throughout", "crosses", "slower_at_the_end",
                                "within_spread"};
    json["crossings"].push_back(
        {{"of", label},
         {"against", report.labels().front()},
         {"kind", kKinds.at(static_cast<size_t>(crossing->kind))},
         {"agents", crossing->kind == Crossing::Kind::crosses ? Json(std::llround(crossing->agents))
                                                              : Json()}});
  }
  json["left_out"] = report.left_out;
  json["hashes_agree"] = report.disagreements().empty();
  return dumped(json, 2);
}

std::string as_json(const Report& report, const Measurement& measurement) {
  Json json = setting_of(report);
  json.update(figures_of(report, measurement));
  return dumped(json, -1);
}

}  // namespace vrimmel::benchmark
