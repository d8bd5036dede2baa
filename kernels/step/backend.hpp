// The one coarse interface between the library and a processor that runs the step.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/scene.hpp"

namespace vrimmel {

/// One step, in order.
enum class Pass : uint8_t {
  bin,
  walls,
  neighbours,
  sight,
  journey,
  route,
  perceive,
  steer,
  avoid,
  overlaps,
  move,
  enter,
  measure,
};

inline constexpr std::array<std::string_view, 13> kPassNames{
    "bin",   "walls", "neighbours", "sight", "journey", "route",  "perceive",
    "steer", "avoid", "overlaps",   "move",  "enter",   "measure"};

using PassSeconds = std::array<double, kPassNames.size()>;

/// A copy of one per-agent array, in order of id, with slots in it turned into ids.
struct FieldCopy {
  std::string name;
  size_t words_per_agent = 0;
  std::vector<uint32_t> words;
};

struct StateDump {
  std::vector<AgentId> ids;
  std::vector<FieldCopy> fields;
};

/// All that a backend needs, beside its scene and its routes, to go on with a run.
struct RunState {
  Counters counters{};
  std::vector<Agent> agents;  ///< By id.
  /// Those of for_each_persistent, by name. Words that are missing at the end of one are zero.
  std::map<std::string, std::vector<uint32_t>> arrays;
};

template <class Record>
std::vector<Record> records_in(std::span<const uint32_t> words) {
  std::vector<Record> records((words.size_bytes() + sizeof(Record) - 1) / sizeof(Record));
  if (!words.empty())
    std::memcpy(static_cast<void*>(records.data()), words.data(), words.size_bytes());
  return records;
}

template <class Record>
std::vector<uint32_t> words_in(const std::vector<Record>& records) {
  std::vector<uint32_t> words(records.size() * sizeof(Record) / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), records.data(), std::span(words).size_bytes());
  return words;
}

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// The hardware in use, in words.
  virtual std::string description() const = 0;

  /// What load() would take for a scene with this many people.
  virtual size_t bytes_needed(const Scene& scene, size_t people) const = 0;
  virtual size_t bytes_held() const = 0;
  /// Nothing if it works in the host's memory.
  virtual std::optional<size_t> bytes_free() const = 0;

  virtual void load(const Scene& scene, CellSearch search) = 0;

  /// May return before the work is done; whatever reads a result waits for it.
  virtual void run(Pass pass) = 0;

  /// Also empties the log of crossings, which holds those of half a second.
  virtual Counters counters() = 0;
  /// In slot order. Those who have just left are still among them.
  virtual void read_agents(const std::function<void(const Agent&)>& visit) = 0;
  /// Sets the present frame on its way to the host, and returns at once. Steps may follow.
  virtual void send_frame() = 0;
  /// Waits for that frame, but for no later step. It holds until the next is sent.
  virtual std::span<const FrameEntry> receive_frame() = 0;
  /// One of for_each_persistent, by name.
  virtual std::vector<uint32_t> read_words(std::string_view array) = 0;
  template <class Record>
  std::vector<Record> read_records(std::string_view array) {
    return records_in<Record>(read_words(array));
  }

  /// All that steering, journeys and doors remember, as words. Empty in a scene without them.
  virtual std::vector<uint32_t> read_memory() = 0;
  virtual measuring::MeasurementBuffersOf<HostArray> read_measurements() = 0;

  virtual RunState save() = 0;
  /// Whether it has room for a state's arrays and agents.
  virtual bool can_restore(const RunState& state) const = 0;
  virtual void restore(const RunState& state) = 0;
  /// Takes a scene that has changed, with ids for `people`, and restores a state in it.
  virtual void reload(const Scene& scene, size_t people, const RunState& state) = 0;
  /// One for each id.
  virtual void set_velocity_overrides(std::span<const VelocityOverride> velocity_overrides) = 0;
  /// Lets a run that has finished take another step.
  virtual void reopen() = 0;

  /// The agents' state, and what the pass that has just run wrote.
  virtual StateDump dump_state(Pass after) = 0;

  /// Rehearses the next step as far as the choice of velocity, and changes no result.
  virtual Probe probe(AgentId id) = 0;

  /// Who has lost their route, in no particular order. Slots hold until the next step.
  virtual std::vector<RouteRequest> route_requests() = 0;
  /// `paths` is the whole pool, of which the first `unchanged` corners are as they were.
  virtual void update_paths(std::span<const Corner> paths, size_t unchanged) = 0;
  virtual void update_goals(std::span<const Goal> goals) = 0;
  virtual void update_routes(std::span<const RouteUpdate> updates) = 0;
  /// Takes the scene's route meshes, maps, goals, paths and entrants in the place of its own.
  virtual void reload_routes(const Scene& scene) = 0;
  virtual void close_doors(const std::vector<bool>& closed) = 0;

  /// By the clock of the processor that runs the step. Reading it waits for all work so far.
  virtual void start_stopwatch() = 0;
  virtual double stopwatch_seconds() = 0;

  /// Starts timing the passes from zero.
  virtual void time_passes() = 0;
  virtual PassSeconds pass_seconds() = 0;
};

}  // namespace vrimmel
