#include "simulation/record_layouts.hpp"

#include <algorithm>
#include <stdexcept>

#include "simulation/checkpoint.hpp"

namespace vrimmel {
namespace {

template <class Record>
constexpr size_t bytes_in_fields() {
  return 0;
}
template <class Record, class Name, class Member, class... More>
constexpr size_t bytes_in_fields() {
  return sizeof(std::declval<Record>().*std::declval<Member>()) +
         bytes_in_fields<Record, More...>();
}

template <class Record, class Member, class... More>
void add_fields(RecordLayout& to, const char* name, Member Record::* member, More... more) {
  const Record record{};
  const auto offset =
      reinterpret_cast<const char*>(&(record.*member)) - reinterpret_cast<const char*>(&record);
  to.fields.push_back({name, static_cast<size_t>(offset), sizeof(Member)});
  if constexpr (sizeof...(More) > 0) add_fields(to, more...);
}

/// `fields` are pairs of a name and a member. Without any, the record is stored whole.
template <class Record, class... Fields>
RecordLayout layout(const char* part, Fields... fields) {
  RecordLayout result{part, sizeof(Record), {}};
  if constexpr (sizeof...(Fields) == 0) {
    result.fields.push_back({"", 0, sizeof(Record)});
  } else {
    static_assert(bytes_in_fields<Record, Fields...>() == sizeof(Record),
                  "a member is not listed, or the record has padding");
    add_fields(result, fields...);
  }
  return result;
}

/// Fields of these sizes, one after another.
RecordLayout in_sequence(const char* part,
                         std::initializer_list<std::pair<const char*, size_t>> fields) {
  RecordLayout result{part, 0, {}};
  for (const auto& [name, size] : fields) {
    result.fields.push_back({name, result.size, size});
    result.size += size;
  }
  return result;
}

}  // namespace

std::span<const RecordLayout> record_layouts() {
  using namespace journeys;
  using namespace measuring;
  using steering::SteeringState;
  static const std::vector<RecordLayout> kLayouts{
      layout<Counters>(
          "counters", "hash_of_departed", &Counters::hash_of_departed, "step", &Counters::step,
          "finished", &Counters::finished, "slots", &Counters::slots, "arrived", &Counters::arrived,
          "departed", &Counters::departed, "infeasible", &Counters::infeasible, "greatest_overlap",
          &Counters::greatest_overlap, "route_requests", &Counters::route_requests, "first_waiting",
          &Counters::first_waiting, "frames", &Counters::frames, "last_progress",
          &Counters::last_progress, "longest_entry_delay", &Counters::longest_entry_delay,
          "logged_crossings", &Counters::logged_crossings, "waiting_at_exits",
          &Counters::waiting_at_exits),
      layout<Body>("body", "position", &Body::position, "velocity", &Body::velocity),
      layout<AgentParams>("traits", "id", &AgentParams::id, "radius", &AgentParams::radius, "speed",
                          &AgentParams::speed, "goal", &AgentParams::goal),
      layout<NavState>("progress", "triangle", &NavState::triangle, "route_triangle",
                       &NavState::route_triangle, "corner", &NavState::corner, "steps_held_up",
                       &NavState::steps_held_up, "status", &NavState::status, "wants_route",
                       &NavState::wants_route),
      layout<Point>("anchor"),
      layout<uint32_t>("array.entries"),
      layout<uint32_t>("array.memories"),
      layout<SteeringState>("array.minds", "heading", &SteeringState::heading, "lead",
                            &SteeringState::velocity_lead, "wish", &SteeringState::desired,
                            "cruise", &SteeringState::cruise, "priority", &SteeringState::priority,
                            "steps_in_state", &SteeringState::steps_in_state, "state",
                            &SteeringState::state),
      layout<Trip>("array.trips", "stage", &Trip::stage, "phase", &Trip::phase, "pause_steps",
                   &Trip::pause_steps, "due_step", &Trip::due_step, "option", &Trip::option,
                   "point", &Trip::point, "steps_creeping", &Trip::steps_creeping, "changes",
                   &Trip::changes),
      layout<ServicePointState>(
          "array.stations", "bid", &ServicePointState::bid, "serving", &ServicePointState::serving,
          "departures", &ServicePointState::departures, "delayed", &ServicePointState::delayed,
          "last_departure_step", &ServicePointState::last_departure_step, "has_seen_departure",
          &ServicePointState::has_seen_departure, "headway", &ServicePointState::headway),
      layout<uint32_t>("array.census"),
      layout<DoorState>("array.doors", "bid", &DoorState::bid, "next_beat",
                        &DoorState::next_substep, "interval", &DoorState::interval, "is_closed",
                        &DoorState::is_closed),
      layout<VelocityOverride>("array.wishes", "velocity", &VelocityOverride::velocity, "is_set",
                               &VelocityOverride::is_set),
      layout<uint64_t>("array.exits"),
      layout<Arrival>("array.arrivals", "position", &Arrival::position, "end_step",
                      &Arrival::end_step, "exit_part", &Arrival::exit_part),
      layout<ClosestApproach>("array.closest", "remaining", &ClosestApproach::remaining, "goal",
                              &ClosestApproach::goal),
      layout<Wait>("array.waits", "begin", &Wait::begin, "end", &Wait::end),
      layout<Track>("array.tracks", "position", &Track::position, "first_frame",
                    &Track::first_frame, "end_frame", &Track::end_frame),
      layout<Trail>("array.trails", "samples", &Trail::samples, "count", &Trail::count),
      layout<Crossing>("array.crossings"),
      layout<CountedCrossing>("array.counted_crossings", "time", &CountedCrossing::time, "line",
                              &CountedCrossing::line, "is_from_left",
                              &CountedCrossing::is_from_left),
      layout<Occupancy>("array.occupancies", "speed_sum", &Occupancy::speed_sum, "speeds",
                        &Occupancy::speeds, "heads", &Occupancy::heads),
      layout<Node>("array.nodes", "weight", &Node::weight, "idle_weight", &Node::idle_weight,
                   "peak", &Node::peak, "frames_above", &Node::frames_above, "threshold",
                   &Node::threshold),
      layout<uint32_t>("path_lengths"),
      layout<Corner>("paths", "at", &Corner::at, "edge_normal", &Corner::edge_normal, "onward",
                     &Corner::onward, "remaining", &Corner::remaining, "passage", &Corner::passage),
      layout<AddedPerson>("edits.people", "radius", &AddedPerson::radius, "speed",
                          &AddedPerson::speed, "first_frame", &AddedPerson::first_frame, "step",
                          &AddedPerson::step),
      layout<StoredGoal>("edits.goals", "kind", &StoredGoal::kind, "route", &StoredGoal::route,
                         "has_areas", &StoredGoal::has_areas, "point", &StoredGoal::point,
                         "direction", &StoredGoal::direction, "exits", &StoredGoal::exits),
      layout<uint32_t>("edits.exits"),
      layout<DoorOrder>("edits.doors", "gate", &DoorOrder::closable, "step", &DoorOrder::step,
                        "access", &DoorOrder::access),
      layout<Rest>("edits.rests", "id", &Rest::id, "begin", &Rest::begin, "end", &Rest::end),
      layout<uint32_t>("edits.has_wishes"),
      layout<float>("edits.fastest_wish"),
  };
  return kLayouts;
}

std::span<const RecordLayout> layouts_of_format_1() {
  static const std::vector<RecordLayout> kLayouts{
      in_sequence("counters", {{"hash_of_departed", 8},
                               {"step", 4},
                               {"finished", 4},
                               {"slots", 4},
                               {"arrived", 4},
                               {"departed", 4},
                               {"infeasible", 4},
                               {"greatest_overlap", 4},
                               {"route_requests", 4},
                               {"first_waiting", 4},
                               {"frames", 4}}),
      in_sequence("body", {{"position", 8}, {"velocity", 8}}),
      in_sequence("traits", {{"id", 4}, {"radius", 4}, {"speed", 4}, {"goal", 4}}),
      in_sequence("progress", {{"triangle", 4},
                               {"route_triangle", 4},
                               {"corner", 4},
                               {"steps_held_up", 2},
                               {"status", 1},
                               {"wants_route", 1}}),
      in_sequence("array.minds", {{"heading", 8},
                                  {"lead", 8},
                                  {"wish", 8},
                                  {"cruise", 4},
                                  {"priority", 4},
                                  {"steps_in_state", 4},
                                  {"state", 4}}),
      in_sequence("array.trips", {{"stage", 4},
                                  {"phase", 4},
                                  {"pause_steps", 4},
                                  {"due_step", 4},
                                  {"option", 4},
                                  {"point", 4},
                                  {"steps_creeping", 4},
                                  {"changes", 4}}),
      in_sequence("array.stations", {{"bid", 8},
                                     {"serving", 4},
                                     {"departures", 4},
                                     {"delayed", 4},
                                     {"last_departure_step", 4},
                                     {"has_seen_departure", 4},
                                     {"headway", 4}}),
      in_sequence("array.doors", {{"bid", 8}, {"next_beat", 8}, {"interval", 8}, {"is_closed", 8}}),
      in_sequence("array.wishes", {{"velocity", 8}, {"is_set", 4}}),
      in_sequence("array.tracks", {{"position", 8}, {"first_frame", 4}, {"end_frame", 4}}),
      in_sequence("array.trails", {{"samples", 132}, {"count", 4}}),
      in_sequence("array.occupancies", {{"speed_sum", 8}, {"speeds", 4}, {"heads", 4}}),
      in_sequence("array.nodes",
                  {{"weight", 4}, {"peak", 4}, {"frames_above", 4}, {"threshold", 4}}),
      in_sequence("paths",
                  {{"at", 8}, {"edge_normal", 8}, {"onward", 8}, {"remaining", 4}, {"passage", 4}}),
      in_sequence("edits.people", {{"radius", 4}, {"speed", 4}, {"first_frame", 4}}),
      in_sequence("edits.goals", {{"kind", 4},
                                  {"route", 8},
                                  {"has_areas", 4},
                                  {"point", 8},
                                  {"direction", 8},
                                  {"exits", 4}}),
      in_sequence("edits.doors", {{"gate", 4}, {"step", 4}, {"access", 4}}),
  };
  return kLayouts;
}

const RecordLayout& layout_of(std::string_view part) {
  const auto found = std::ranges::find(record_layouts(), part, &RecordLayout::part);
  if (found == record_layouts().end())
    throw std::logic_error("a checkpoint has no layout for " + std::string(part));
  return *found;
}

}  // namespace vrimmel
