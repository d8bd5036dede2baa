// Checkpoints and studies store a fingerprint, so a scenario must keep its own from version to
// version: a field that is added later may count only where it differs from its default.
#include <bit>

#include "core/random.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {
namespace {

class Digest {
 public:
  uint64_t value() const { return hash_; }

  void add(const Scenario& all) {
    each(all.seed, all.time_step, all.model, all.orca.neighbour_distance, all.orca.time_horizon,
         all.orca.wall_time_horizon, all.orca.top_speed, all.walkable, all.obstacles, all.regions,
         all.exits, all.groups, all.doors, all.stops, all.measuring);
  }

 private:
  template <class... Values>
  void each(const Values&... values) {
    (add(values), ...);
  }

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      hash_ = hash_with(hash_, std::bit_cast<uint64_t>(static_cast<double>(number)));
    } else {
      hash_ = hash_with(hash_, static_cast<uint64_t>(number));
    }
  }
  void add(char letter) { add(static_cast<unsigned char>(letter)); }
  template <std::ranges::sized_range Items>
  void add(const Items& items) {
    add(items.size());
    for (const auto& item : items) add(item);
  }
  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class... Kinds>
  void add(const std::variant<Kinds...>& value) {
    add(value.index());
    std::visit([this](const auto& held) { this->add(held); }, value);
  }
  template <class First, class Second>
  void add(const std::pair<First, Second>& pair) {
    each(pair.first, pair.second);
  }
  void add(std::monostate /*nothing*/) {}

  void add(Position it) { each(it.x, it.y); }
  void add(Direction it) { each(it.x, it.y); }
  void add(const Area& it) { add(it.wkt); }
  void add(const Line& it) { add(it.wkt); }
  void add(const Uniform& it) { each(it.min, it.max); }
  void add(const Normal& it) { each(it.mean, it.sd, it.min, it.max); }
  void add(const LogNormal& it) { each(it.mu, it.sigma, it.min, it.max); }
  void add(const Gamma& it) { each(it.shape, it.scale, it.min, it.max); }
  void add(const Weibull& it) { each(it.shape, it.scale, it.min, it.max); }
  void add(const Population::Part& it) { each(it.share, it.range); }
  void add(const Population& it) { add(it.parts); }

  void add(const Region& it) {
    each(it.name, it.area, it.cost, it.closed_to, it.open_to, it.speed_factor);
  }
  void add(const Timetable& it) { each(it.starts_open, it.switches); }
  void add(const Exit& it) {
    each(it.name, it.area, it.timetable);
    if (it.max_flow) add(it.max_flow);
  }
  void add(const Door& it) { each(it.name, it.line, it.timetable, it.max_flow); }
  void add(const Waypoint& it) { add(it.area); }  // Its centre is that of the area.
  void add(const WaitingArea& it) { each(it.area, it.duration, it.until); }
  void add(const Queue& it) { each(it.line, it.service, it.spacing); }
  void add(const Stop& it) { each(it.name, it.kind); }
  void add(Window it) { each(it.start, it.end); }
  void add(const MeasuredLine& it) { each(it.name, it.line, it.window); }
  void add(const MeasuredArea& it) { each(it.name, it.area, it.window); }
  void add(const Measuring& it) {
    each(it.frames_per_second, it.map_spacing, it.threshold, it.lines, it.areas, it.alarm);
  }

  void add(const Group& it) {
    each(it.name, it.starts, it.count, it.area, it.goal, it.speed, it.radius, it.priority,
         it.non_overlap, it.states, it.locomotion, it.perception.range, it.perception.field_of_view,
         it.planner, it.source, it.pre_movement, it.journey, it.exit_choice);
  }
  void add(const Start& it) {
    each(it.position, it.time, it.speed, it.radius, it.goal, it.priority);
  }
  void add(const ToExits& it) { add(it.names); }
  void add(const Wave& it) { each(it.start, it.end, it.people); }
  void add(const Source& it) { each(it.waves, it.is_random); }
  void add(const JourneyStep& it) { each(it.stops, it.branches); }
  void add(const Branch& it) { each(it.share, it.via, it.exits); }
  void add(const GraphLink& it) { each(it.from, it.to, it.cost, it.one_way); }
  void add(const PlannerSettings& it) {
    each(it.kind, it.heuristic, it.weight, it.max_open, it.max_cost, it.smooth, it.nodes,
         it.points_per_edge, it.cell, it.neighbours, it.coarse, it.graph);
  }

  void add(const State& it) {
    each(it.name, it.behaviours, it.switches, it.combining, it.smoothing, it.pace);
  }
  void add(const Behaviour& it) {
    each(it.kind, it.target, it.parameters, it.weight, it.probability, it.other, it.among,
         it.points, it.field);
  }
  void add(const NearestOf& it) { add(it.group); }
  void add(const Member& it) { each(it.group, it.number); }
  void add(const WeightByDistance& it) { each(it.near, it.far, it.from, it.to); }
  void add(const VectorField& it) { each(it.columns, it.values, it.corners); }
  void add(const Switch& it) {
    each(it.to, it.near, it.clear_of, it.within, it.after, it.at, it.arrived);
  }
  void add(const PointMass& it) { each(it.mass, it.max_force, it.reaction_time, it.integrator); }
  void add(const Locomotion& it) { each(it.point_mass, it.top_speed, it.turn_rate, it.heading); }

  uint64_t hash_ = 0;
};

}  // namespace

uint64_t fingerprint(const Scenario& scenario) {
  Digest digest;
  digest.add(scenario);
  return digest.value();
}

}  // namespace vrimmel
