#include "simulation/checkpoint_format_1.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace vrimmel {
namespace {

struct Format1Record {
  std::string_view array;
  const char* part;
  const char* fields;  ///< Each is a name and a size in bytes. A plain value has the name "-".
};

constexpr std::array<Format1Record, 25> kFormat1Records{{
    {"counters", "counters",
     "hash_of_departed 8 step 4 finished 4 slots 4 arrived 4 departed 4 infeasible 4 "
     "greatest_overlap 4 route_requests 4 first_waiting 4 frames 4"},
    {"body", "body", "position 8 velocity 8"},
    {"params", "traits", "id 4 radius 4 speed 4 goal 4"},
    {"nav", "progress",
     "triangle 4 route_triangle 4 corner 4 steps_held_up 2 status 1 wants_route 1"},
    {"anchor", "anchor", "x 4 y 4"},
    {"entry_step", "array.entries", "- 4"},
    {"program.memories", "array.memories", "- 4"},
    {"program.steering_states", "array.minds",
     "heading 8 velocity_lead 8 desired 8 cruise 4 priority 4 steps_in_state 4 state 4"},
    {"itineraries.trips", "array.trips",
     "stage 4 phase 4 pause_steps 4 due_step 4 option 4 point 4 steps_creeping 4 changes 4"},
    {"itineraries.service_point_states", "array.stations",
     "bid 8 serving 4 departures 4 delayed 4 last_departure_step 4 has_seen_departure 4 headway 4"},
    {"itineraries.nearer_than", "array.census", "- 4"},
    {"doors", "array.doors", "bid 8 next_substep 8 interval 8 is_closed 8"},
    {"velocity_overrides", "array.wishes", "velocity 8 is_set 4"},
    {"measurements.tracks", "array.tracks", "position 8 first_frame 4 end_frame 4"},
    {"measurements.trails", "array.trails", "samples 132 count 4"},
    {"measurements.crossings", "array.crossings", "- 8"},
    {"measurements.occupancies", "array.occupancies", "speed_sum 8 speeds 4 heads 4"},
    {"measurements.nodes", "array.nodes", "weight 4 peak 4 frames_above 4 threshold 4"},
    {"path_lengths", "path_lengths", "- 4"},
    {"paths", "paths", "at 8 edge_normal 8 onward 8 remaining 4 passage 4"},
    {"edits.people", "edits.people", "radius 4 speed 4 first_frame 4"},
    {"edits.goals", "edits.goals", "kind 4 route 8 has_areas 4 point 8 direction 8 exits 4"},
    {"edits.exits", "edits.exits", "- 4"},
    {"edits.doors", "edits.doors", "closable 4 step 4 access 4"},
    {"edits.has_overrides", "edits.has_wishes", "- 4"},
}};

}  // namespace

std::optional<Format1Field> field_in_format_1(std::string_view array, std::string_view field) {
  const auto* record = std::ranges::find(kFormat1Records, array, &Format1Record::array);
  if (record == kFormat1Records.end()) return std::nullopt;
  std::optional<size_t> offset;
  size_t record_size = 0;
  std::istringstream fields(record->fields);
  std::string name;
  for (size_t size = 0; fields >> name >> size; record_size += size) {
    if (name == (field.empty() ? "-" : field)) offset = record_size;
  }
  if (!offset) return std::nullopt;
  return Format1Field{record->part, *offset, record_size};
}

}  // namespace vrimmel
