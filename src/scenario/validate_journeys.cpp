#include "scenario/validate_journeys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "files/text_file.hpp"
#include "scenario/check_keys.hpp"
#include "scenario/messages.hpp"

namespace vrimmel {
namespace {

using Fault = std::optional<std::string>;

/// A door, a stop or the like, as the subject of messages.
struct Subject {
  std::string_view kind;
  const std::string& name;
  const Location& where;

  void refuse(const Fault& fault) const {
    if (fault) throw InputError(where, fmt::format("{}: {}", named(kind, name), *fault));
  }
  void claim_name(std::set<std::string_view>& taken) const {
    if (!taken.insert(name).second) refuse("its name is taken already. Rename one of the two");
  }
};

Fault timetable_fault(const Timetable& timetable) {
  for (const double time : timetable.switches) {
    if (Fault fault = range_fault("a time", time, kTimeRange)) return fault;
  }
  if (std::ranges::is_sorted(timetable.switches)) return std::nullopt;
  return "the times of its timetable are out of order. Sort them";
}

Fault flow_fault(double flow, double time_step) {
  if (flow * time_step <= 1.0) return std::nullopt;
  return fmt::format(
      "max_flow = {} is more than one person a step. Divide the door in several, or shorten the "
      "time step",
      flow);
}

void validate_stop(const Stop& stop, std::set<std::string_view>& names) {
  const Subject subject{kind_of(stop), stop.name, origin_of(stop)};
  subject.claim_name(names);
  subject.refuse(std::visit([](const auto& kind) { return ranges_fault(kind); }, stop.kind));
}

void validate_measuring(const Scenario& scenario, const Measuring& measuring,
                        std::set<std::string_view> line_names) {
  if (const auto fault = key_fault(measuring, "measure."))
    throw InputError(origin_of(scenario, fault->key), fault->message);
  for (const MeasuredLine& line : measuring.lines) {
    const Subject subject{"line", line.name, line.line.origin};
    subject.claim_name(line_names);
    subject.refuse(ranges_fault(line));
    subject.refuse(window_fault(line.window));
  }
  std::set<std::string_view> area_names;
  for (const MeasuredArea& area : measuring.areas) {
    const Subject subject{"area", area.name, area.area.origin};
    subject.claim_name(area_names);
    subject.refuse(ranges_fault(area));
    subject.refuse(window_fault(area.window));
  }
}

Fault source_fault(const Group& group, const Source& source) {
  if (!group.starts.empty()) return R"("source" has no use beside "starts". Give them a t_start)";
  if (Fault fault = ranges_fault(source, "source.")) return fault;
  std::uint64_t people = 0;
  for (const Wave& wave : source.waves) {
    if (Fault fault = range_fault("source.start", wave.start, kTimeRange)) return fault;
    if (Fault fault = range_fault("source.end", wave.end, {wave.start, kTimeRange.most, "s"}))
      return fault;
    people += wave.people;
  }
  if (people == group.count) return std::nullopt;
  return fmt::format("its timetable holds {} people, but count = {}. Remove the count", people,
                     group.count);
}

Fault party_fault(const Group& group) {
  const std::vector<double>& shares = group.party_size;
  if (shares.size() > kLargestParty) {
    return fmt::format("party_size lists {} sizes, and a party has at most {} people. Shorten it",
                       shares.size(), kLargestParty);
  }
  for (const double share : shares) {
    if (Fault fault = range_fault("a share in party_size", share, kShareRange)) return fault;
  }
  if (!shares.empty() && std::ranges::max(shares) == 0.0)
    return "every share in party_size is 0. Raise one";
  if (shares.size() > 1 && !group.states.empty())
    return "behaviours would steer the members of a party apart. Remove them, or party_size";
  return std::nullopt;
}

Fault stops_fault(const Scenario& scenario, const std::vector<std::string>& names) {
  std::vector<std::string_view> known;
  known.reserve(scenario.stops.size());
  for (const Stop& stop : scenario.stops) known.emplace_back(stop.name);
  std::set<std::string_view> kinds;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(scenario.stops, name, &Stop::name);
    if (found != scenario.stops.end()) {
      kinds.insert(kind_of(*found));
    } else if (std::ranges::find(scenario.exits, name, &Exit::name) != scenario.exits.end()) {
      return fmt::format(R"("{}" is an exit. Give it as the goal, not in the journey)",
                         excerpt(name));
    } else {
      return fmt::format("no waypoint, waiting area or queue is named \"{}\". {}", excerpt(name),
                         suggestion(name, known));
    }
  }
  if (names.size() == 1 || (kinds.size() == 1 && !kinds.contains("waiting area")))
    return std::nullopt;
  return "a step with several names must list only queues or only waypoints. Use shares instead";
}

void validate_steps(const Scenario& scenario, const Journey& journey,
                    const GroupMessages& messages) {
  for (const JourneyStep& step : journey) {
    const auto refuse = [&](const Fault& fault) {
      if (fault) throw InputError(step.origin, fmt::format("{}: {}", messages.name(), *fault));
    };
    if (step.stops.empty() == step.branches.empty())
      refuse("a step of its journey needs either stops or branches. Give one of the two");
    if (!step.stops.empty()) refuse(stops_fault(scenario, step.stops));
    double shares = 0.0;
    for (const Branch& branch : step.branches) {
      refuse(ranges_fault(branch));
      if (!branch.exits.empty()) refuse(goal_fault(scenario.exits, ToExits{branch.exits}));
      validate_steps(scenario, branch.via, messages);
      shares += branch.share;
    }
    if (!step.branches.empty() && shares == 0.0) refuse("every share is 0. Raise one");
  }
}

}  // namespace

Fault window_fault(const std::optional<Window>& window) {
  if (!window || (window->start >= 0.0 && window->start < window->end)) return std::nullopt;
  return fmt::format(
      "the window from {} to {} s is no span of time. Give a start of 0 or more, and a later end",
      window->start, window->end);
}

Fault goal_fault(std::span<const Exit> exits, const Destination& goal) {
  if (const auto* way = std::get_if<Direction>(&goal)) {
    const double size = std::hypot(way->x, way->y);
    if (size > 0.0 && std::isfinite(size)) return std::nullopt;
    return fmt::format("direction = [{}, {}] points nowhere. Give one such as [1, 0]", way->x,
                       way->y);
  }
  if (!std::holds_alternative<ToExits>(goal)) return std::nullopt;
  const std::vector<std::string>& names = std::get<ToExits>(goal).names;
  if (names.empty()) return "the list of exits is empty. Name one";
  std::vector<std::string_view> known;
  known.reserve(exits.size());
  for (const Exit& exit : exits) known.emplace_back(exit.name);
  for (const std::string& name : names) {
    if (std::ranges::find(known, name) != known.end()) continue;
    return fmt::format("no exit is named \"{}\". {}", excerpt(name),
                       known.empty() ? "Add an [[exit]] with that name" : suggestion(name, known));
  }
  return std::nullopt;
}

void validate_venue(const Scenario& scenario) {
  for (const Exit& exit : scenario.exits) {
    const Subject subject{"exit", exit.name, exit.area.origin};
    subject.refuse(timetable_fault(exit.timetable));
    subject.refuse(ranges_fault(exit));
  }
  std::set<std::string_view> line_names;
  for (const Door& door : scenario.doors) {
    const Subject subject{"door", door.name, door.line.origin};
    subject.claim_name(line_names);
    subject.refuse(timetable_fault(door.timetable));
    subject.refuse(ranges_fault(door));
    if (door.max_flow) subject.refuse(flow_fault(*door.max_flow, scenario.time_step));
    if (door.one_way && door.priority)
      subject.refuse(R"("priority" has no use beside "one_way". Remove one of them)");
  }
  std::set<std::string_view> stop_names;
  for (const Stop& stop : scenario.stops) validate_stop(stop, stop_names);
  if (scenario.measuring) validate_measuring(scenario, *scenario.measuring, line_names);
}

void validate_journey_of(const Scenario& scenario, size_t index) {
  const Group& group = scenario.groups[index];
  const GroupMessages messages(scenario, index);
  if (const Fault fault = group.source ? source_fault(group, *group.source) : std::nullopt)
    throw messages.error("source", *fault);
  if (const Fault fault = party_fault(group)) throw messages.error("party_size", *fault);
  validate_steps(scenario, group.journey, messages);

  const bool has_exits = std::holds_alternative<ToExits>(group.goal);
  const bool all_have_goals =
      has_exits || !group.trips.empty() || std::holds_alternative<Position>(group.goal) ||
      (!group.starts.empty() && std::ranges::all_of(group.starts, [](const Start& start) {
        return start.goal.has_value();
      }));
  if (!group.journey.empty() && !all_have_goals)
    throw messages.error("journey", "a journey needs a goal at its end. Give an exit or a point");
  const bool chooses = group.exit_choice == ExitChoice::quickest;
  if (chooses && !has_exits) {
    throw messages.error("exit_choice",
                         "there are no exits to choose from. Give a list of them as the goal");
  }
  if (group.planner && (chooses || !group.journey.empty())) {
    throw messages.error("planner",
                         "journeys and the quickest exit take shortest routes. Remove the planner");
  }
}

}  // namespace vrimmel
