#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "files/text_file.hpp"
#include "vrimmel/check.hpp"

namespace vrimmel::cli {
namespace {

size_t people_in(const Scenario& scenario) {
  size_t people = 0;
  for (const Group& group : scenario.groups) people += group.size();
  return people;
}

void print_json(const PlanReport& plan, const std::optional<Scenario>& scenario) {
  nlohmann::ordered_json report{{"area_m2", plan.area},
                                {"pieces", plan.pieces},
                                {"triangles", plan.triangles},
                                {"walls", plan.walls},
                                {"bounds", {plan.low.x, plan.low.y, plan.high.x, plan.high.y}}};
  if (scenario) {
    report["exits"] = scenario->exits.size();
    report["groups"] = scenario->groups.size();
    report["agents"] = people_in(*scenario);
  }
  report["warnings"] = plan.warnings;
  // A warning names a file, and a file's name need not be UTF-8.
  fmt::print("{}\n", report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_text(const PlanReport& plan, const std::optional<Scenario>& scenario) {
  const auto counted = [](size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  fmt::print("Plan    {:.1f} m2 in {}, from ({}, {}) to ({}, {})\n", plan.area,
             counted(plan.pieces, "piece"), plan.low.x, plan.low.y, plan.high.x, plan.high.y);
  fmt::print("Mesh    {}, {}\n", counted(plan.triangles, "triangle"), counted(plan.walls, "wall"));
  if (!scenario) return;
  fmt::print("Crowd   {} in {}, {}\n", counted(people_in(*scenario), "agent"),
             counted(scenario->groups.size(), "group"), counted(scenario->exits.size(), "exit"));
  fmt::print("Run     model {}, steps of {} s for up to {} s, seed {}\n", name_of(scenario->model),
             scenario->time_step, scenario->time_limit, scenario->seed);
  const bool closes =
      !scenario->doors.empty() || std::ranges::any_of(scenario->exits, [](const Exit& exit) {
        return exit.timetable.ever_closes();
      });
  fmt::print("Everybody fits, and every goal can be reached{}.\n",
             closes ? " while all doors and exits are open" : "");
}

}  // namespace

Outcome check_command(const CheckOptions& options) {
  std::optional<Scenario> scenario;
  if (lower_case(options.file).ends_with(".toml") || !options.overrides.empty()) {
    scenario = load_scenario(options.file, options.overrides);
  }
  const PlanReport plan = scenario ? check(*scenario) : check(load_area(options.file));
  for (const std::string& warning : plan.warnings) fmt::print(stderr, "warning: {}\n", warning);
  if (options.json) {
    print_json(plan, scenario);
  } else {
    print_text(plan, scenario);
  }
  return Outcome::done;
}

}  // namespace vrimmel::cli
