#include "simulation/exit_flows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "bake/crowd.hpp"
#include "scenario/draw.hpp"
#include "scenario/trips.hpp"
#include "simulation/engine.hpp"

namespace vrimmel {
namespace {

bool leads_to(const Journey& journey, const std::string& exit) {
  return std::ranges::any_of(journey, [&](const JourneyStep& step) {
    return std::ranges::any_of(step.branches, [&](const Branch& branch) {
      return std::ranges::count(branch.exits, exit) > 0 || leads_to(branch.via, exit);
    });
  });
}

/// Agents of one group who may take an exit.
struct Takers {
  const Group* group;
  size_t people;
  size_t exits;  ///< How many they choose from.
};

std::vector<Takers> takers_of(const Scenario& scenario, const std::string& exit) {
  std::vector<Takers> all;
  for (const Group& group : scenario.groups) {
    const bool may_branch = leads_to(group.journey, exit);
    for (const GroupPart& part : parts_of(group)) {
      const auto* own = std::get_if<ToExits>(part.goal);
      if (!may_branch && (own == nullptr || std::ranges::count(own->names, exit) == 0)) continue;
      all.push_back({&group, part.size, own != nullptr ? own->names.size() : 1});
    }
  }
  return all;
}

/// The velocity obstacle models let bodies overlap when a crowd presses, so their doors pass more
/// agents the larger the crowd is.
bool bodies_can_overlap(Model model) {
  return model == Model::vo || model == Model::rvo || model == Model::hrvo;
}

/// For those models, a trial has the exit's share of the crowd, up to a limit.
uint32_t pressing_crowd(const Scenario& scenario, const std::string& exit) {
  constexpr double kSmallestTrial = 40.0;
  constexpr double kLargestTrial = 2000.0;
  double people = 0.0;
  for (const Takers& takers : takers_of(scenario, exit))
    people += static_cast<double>(takers.people) / static_cast<double>(takers.exits);
  return static_cast<uint32_t>(std::clamp(people, kSmallestTrial, kLargestTrial));
}

/// Agents like those that may take an exit, in proportion to their groups. They do not depend on
/// the seed, so all runs of a study have the same exits.
std::vector<Start> sample_of_crowd(const Scenario& scenario, const std::string& exit,
                                   uint32_t count) {
  constexpr double kSlowest = 0.2;  // m/s. An agent that never moves says nothing of a door.
  const std::vector<Takers> groups = takers_of(scenario, exit);
  size_t people = 0;
  for (const Takers& takers : groups) people += takers.people;
  const Group usual;
  const Start plain{};
  std::vector<Start> sample(count);
  auto next = groups.begin();
  size_t before = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const size_t person = (2 * size_t{i} + 1) * people / (2 * size_t{count});
    while (people > 0 && person >= before + next->people) before += (next++)->people;
    const Group& group = people > 0 ? *next->group : usual;
    const Start& own = group.starts.empty() ? plain : group.starts[person - before];
    sample[i].speed =
        std::max<double>(own.speed.value_or(draw(group.speed, 0, Purpose::speed, i)), kSlowest);
    sample[i].radius = own.radius.value_or(
        draw(group.radius.value_or(usual_radius(scenario.model)), 0, Purpose::radius, i));
  }
  for (uint32_t i = count; i > 1; --i) std::swap(sample[i - 1], sample[scrambled(i) % i]);
  return sample;
}

double widest_body_in(std::span<const Start> people) {
  float radius = 0.0F;
  for (const Start& one : people) radius = std::max(radius, one.radius.value_or(0.0F));
  return 2.0 * radius;
}

std::string rectangle(double left, double bottom, double right, double top) {
  return fmt::format("POLYGON (({0} {1}, {2} {1}, {2} {3}, {0} {3}, {0} {1}))", left, bottom, right,
                     top);
}

/// A crowd before a door in a wall of 0.2 m. Its exit lies in open floor, and so has no limit.
Scenario door_trial(const Scenario& scenario, std::vector<Start> people, double width,
                    double speed_factor) {
  const double spacing = widest_body_in(people) + 0.35;
  const auto columns =
      static_cast<size_t>(std::ceil(std::sqrt(2.0 * static_cast<double>(people.size()))));
  const double half = 0.5 * (static_cast<double>(columns) * spacing + width) + 4.0 * spacing;
  for (size_t i = 0; i < people.size(); ++i) {
    const auto jitter = [&](uint64_t axis) {
      return 0.3 * unit_double(random_bits(0, Purpose::spot, axis, i));
    };
    const size_t row = i / columns;
    people[i].position = {
        -spacing * static_cast<double>(row + 2) + jitter(0),
        spacing * (static_cast<double>(i % columns) - 0.5 * static_cast<double>(columns)) +
            jitter(1)};
  }
  Scenario trial;
  trial.model = scenario.model;
  trial.routing = Routing::shortest;
  trial.time_step = scenario.time_step;
  trial.orca = scenario.orca;
  trial.walkable.wkt = rectangle(-2.0 * half, -half, 20.0 * spacing, half);
  trial.obstacles = {{rectangle(0.0, 0.5 * width, 0.2, half)},
                     {rectangle(0.0, -half, 0.2, -0.5 * width)}};
  trial.exits = {
      {"out",
       {rectangle(5.0 * spacing, 2.0 * spacing - half, 8.0 * spacing, half - 2.0 * spacing)}}};
  if (speed_factor != 1.0)
    trial.regions = {{.name = "", .area = trial.walkable, .speed_factor = speed_factor}};
  Group& group = trial.groups.emplace_back();
  group.starts = std::move(people);
  group.goal = ToExits{{"out"}};
  return trial;
}

struct Outflow {
  double people;
  double seconds;
  double longest_gap;
};

/// Without the first few, who walk freely, and the last.
Outflow outflow_of(const Scenario& trial) {
  constexpr double kLongestJam = 30.0;  // s
  Engine engine(trial, {.backend = BackendKind::cpu, .threads = 1});
  const size_t people = trial.groups.front().size();
  // Where flow depends on pressure, the slow end of the queue is a part of the mean.
  const size_t skipped = bodies_can_overlap(trial.model) ? people / 70 : people / 20;
  const uint32_t patience = steps_until(kLongestJam, trial.time_step);
  std::vector<uint32_t> steps;
  for (Counters now{};
       steps.size() < people - skipped && now.step < now.last_progress + patience;) {
    engine.step();
    now = engine.backend().counters();
    steps.resize(now.departed, now.step);
  }
  if (steps.size() < 2 * skipped + 2)
    return {1.0, kLongestJam, kLongestJam};  // It is blocked for good.
  uint32_t longest_gap = 0;
  for (size_t i = skipped + 1; i < steps.size(); ++i)
    longest_gap = std::max(longest_gap, steps[i] - steps[i - 1]);
  return {static_cast<double>(steps.size() - 1 - skipped),
          std::max(steps.back() - steps[skipped], 1U) * trial.time_step,
          longest_gap * trial.time_step};
}

/// In people per second. A door that clogs now and then takes several trials, and their median.
double flow_in(Scenario trial) {
  constexpr double kClog = 3.0;  // s
  constexpr size_t kMostTrials = 7;
  std::vector<double> flows;
  for (bool clogs = false; flows.empty() || (clogs && flows.size() < kMostTrials);) {
    const Outflow outflow = outflow_of(trial);
    flows.push_back(outflow.people / outflow.seconds);
    clogs = clogs || outflow.longest_gap > kClog;
    std::vector<Start>& people = trial.groups.front().starts;
    for (size_t i = 1; i < people.size(); ++i)
      std::swap(people[i - 1].position, people[i].position);
  }
  std::ranges::sort(flows);
  return flows[flows.size() / 2];
}

/// Trials are made at a few widths only, and each once in a process.
double door_flow(const Scenario& scenario, const std::string& exit, double width,
                 double speed_factor) {
  constexpr uint32_t kPeoplePerMetre = 60;
  constexpr double kWidthRatio = 1.25;
  std::vector<Start> sample = sample_of_crowd(scenario, exit, kPeoplePerMetre);
  std::ranges::sort(sample, {}, &Start::radius);
  const double body = 2.0 * sample[sample.size() / 2].radius.value_or(0.0F);
  const double unit = std::max(1.0, body / 0.5);  // m
  // An exit that is drawn too narrow to get through is a mark for a door of single file.
  width = std::max(width, 1.75 * body);
  double tried = 0.512 * unit;
  while (tried < 1.75 * body || (tried * std::sqrt(kWidthRatio) < width && tried < 3.5 * unit))
    tried *= kWidthRatio;
  // Just above single file, the flow grows faster than the width.
  if (tried < 0.7 * unit && width > tried) {
    const double wider = tried * kWidthRatio;
    return std::lerp(door_flow(scenario, exit, tried, speed_factor),
                     door_flow(scenario, exit, wider, speed_factor),
                     (width - tried) / (wider - tried));
  }
  const auto count = static_cast<uint32_t>(kPeoplePerMetre * (1.5 + tried / unit));
  sample = sample_of_crowd(
      scenario, exit, bodies_can_overlap(scenario.model) ? pressing_crowd(scenario, exit) : count);
  // The few who are too wide for such a door squeeze through it.
  for (Start& one : sample)
    one.radius = std::min(one.radius.value_or(0.0F), static_cast<float>(tried / 2.5));
  const Scenario trial = door_trial(scenario, std::move(sample), tried, speed_factor);

  static std::mutex mutex;
  static std::map<uint64_t, double> known;
  const std::scoped_lock lock(mutex);
  const uint64_t key = fingerprint(trial);
  if (!known.contains(key)) known.emplace(key, flow_in(trial));
  return known.at(key) * width / tried;
}

double speed_factor_at(Baked& baked, const ExitGeometry& part) {
  journeys::ItinerariesOf<HostArray>& all = baked.scene.itineraries;
  const PolygonsOf<View> zones{host_view_of(all.zones.polygons),
                               host_view_of(all.zones.band_starts), host_view_of(all.zones.edges)};
  const Point inside = nearest_point(part.shape.point_inside());
  for (uint32_t zone = size_of(all.zone_factors); zone-- > 0;) {
    if (contains(zones, zone, inside)) return all.zone_factors[zone];
  }
  return 1.0;
}

uint32_t add_flow_limit(double flow, uint32_t abreast, double time_step, Scene& scene) {
  journeys::ExitsOf<HostArray>& exits = scene.exits;
  const auto bids = static_cast<uint32_t>(4.0 * flow * time_step) + 1;
  exits.flow_limits.push_back(
      {static_cast<uint64_t>(std::ceil(kSubstepsPerStep / (flow * time_step))), abreast,
       size_of(exits.bids), bids});
  exits.next_substeps.push_back(0);
  exits.bids.resize(exits.bids.size() + bids);
  return size_of(exits.flow_limits) - 1;
}

}  // namespace

std::vector<std::optional<double>> limit_exit_flows(const Scenario& scenario, Baked& baked) {
  constexpr double kWidthOfLane = 0.4;  // m
  journeys::ExitsOf<HostArray>& exits = baked.scene.exits;
  std::vector<std::optional<double>> limits;
  for (size_t exit = 0; exit < scenario.exits.size(); ++exit) {
    const uint32_t first = exits.first_parts[exit];
    std::vector<double> flows;
    double all = 0.0;
    for (uint32_t index = first; index < exits.first_parts[exit + 1]; ++index) {
      const ExitGeometry& part = baked.exit_parts[index];
      const bool is_door = part.width && !part.is_in_passage && scenario.model != Model::none;
      const double by_model = is_door ? door_flow(scenario, scenario.exits[exit].name, *part.width,
                                                  speed_factor_at(baked, part))
                                      : HUGE_VAL;
      const auto by_rule = part.width ? design_flow(scenario.flow, *part.width) : std::nullopt;
      all += flows.emplace_back(std::min(by_model, by_rule.value_or(HUGE_VAL)));
    }
    double most = scenario.exits[exit].max_flow.value_or(HUGE_VAL);
    for (size_t door = 0; door < scenario.doors.size(); ++door) {
      if (baked.doors->exit_of(door) == exit)
        most = std::min(most, baked.passages[door].flow_limit.value_or(most));
    }
    const uint32_t shared = most < all ? add_flow_limit(most, 1, scenario.time_step, baked.scene)
                                       : journeys::kNoFlowLimit;
    for (uint32_t i = 0; i < flows.size(); ++i) {
      const double lanes = baked.exit_parts[first + i].width.value_or(0.0) / kWidthOfLane;
      exits.parts[first + i].flow_limit =
          most < all || flows[i] == HUGE_VAL
              ? shared
              : add_flow_limit(flows[i], std::max(2U, static_cast<uint32_t>(lanes)),
                               scenario.time_step, baked.scene);
    }
    for (const double flow : flows)
      limits.push_back(std::min(most, flow) < HUGE_VAL ? std::optional(std::min(most, flow))
                                                       : std::nullopt);
  }
  return limits;
}

}  // namespace vrimmel
