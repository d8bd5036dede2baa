// The one coarse interface between the library and a processor that runs the step.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "state/scene.hpp"

namespace vrimmel {

using PassSeconds = std::array<double, kPassNames.size()>;

/// All that a backend needs, beside its scene and its routes, to go on with a run.
struct RunState {
  Counters counters{};
  std::vector<Agent> agents;  ///< Ordered by id.
  HostArrays arrays;          ///< The persistent ones. Elements missing at the end are zero.
  std::vector<measuring::CountedCrossing> crossings;
  std::vector<measuring::Passing> passings = {};
};

/// The number of ids in use, and the number that the arrays have room for.
struct IdCount {
  size_t used;
  size_t capacity;
};

/// Agents whose ids follow those in use.
struct AddedAgents {
  std::vector<Agent> agents;
  HostArrays rows;  ///< Their elements of the arrays that are indexed by id, and their stages.
  size_t first_stage = 0;
};

enum class ExchangePass : uint8_t { find_top_action, take_actions, write_states };

/// What a step does in a run in which every agent has arrived.
enum class WhenFinished : uint8_t { stop, go_on };

struct MeasuredFrames {
  measuring::MeasurementBuffersOf<HostArray> buffers;
  uint32_t frames;
};

/// Decides from its declaration, or from the address of its host copy, whether to read an array.
using ArrayFilter = std::function<bool(const ArraySpec&, const void* copy)>;

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// A description of the hardware in use.
  virtual std::string description() const = 0;

  /// The memory that load() would allocate for a scene with this many people.
  virtual size_t bytes_needed(const Scene& scene, size_t people) const = 0;
  virtual size_t bytes_held() const = 0;
  /// Empty if the backend works in host memory.
  virtual std::optional<size_t> bytes_free() const = 0;

  /// The scene must keep the arrays that are marked kept_by_host() until it is loaded again.
  virtual void load(const Scene& scene, CellSearch search) = 0;

  /// May return before the work is done; whatever reads a result waits for it.
  virtual void run(Pass pass, WhenFinished then) = 0;
  /// The same as running every pass in turn, but a GPU fuses some and replays them as a graph.
  virtual void step(WhenFinished then) = 0;

  /// Lets a GPU sort the agents and find their neighbours for the next step, on a second stream. It
  /// is then busy while the host reads results and answers requests. No result depends on it.
  virtual void look_ahead() = 0;

  /// Reads the counters, and drains the logs of measurements, which have room for half a second.
  virtual Counters counters() = 0;
  /// Visits the agents in slot order, including those that have just left.
  virtual void read_agents(const std::function<void(const Agent&)>& visit) = 0;
  /// Starts copying the current frame to the host, and returns at once. Steps may follow.
  virtual void send_frame() = 0;
  /// Waits for that frame, but for no later step. It is valid until the next send_frame().
  virtual std::span<const FrameEntry> receive_frame() = 0;
  /// Copies the arrays that pass the filter to the host, without the rows of unused ids.
  virtual void read_arrays(HostArrays& copies, const ArrayFilter& is_wanted) = 0;
  /// Copies the one array that `select(HostArrays&)` returns.
  template <class Select>
  auto read(Select select) {
    HostArrays copies;
    auto& wanted = std::invoke(select, copies);
    read_arrays(copies, [&](const ArraySpec&, const void* copy) { return copy == &wanted; });
    return std::move(wanted);
  }
  /// The `state` arrays, one after another, as the state hash takes them.
  std::vector<uint32_t> read_state_words() {
    HostArrays copies;
    read_arrays(copies, [](const ArraySpec& spec, const void*) {
      return spec.lifetime == Lifetime::state;
    });
    std::vector<uint32_t> words;
    for_each_array(
        {},
        [&](const ArraySpec&, const auto& values) {
          const size_t first = words.size();
          const std::span bytes = std::as_bytes(std::span(values));
          words.resize(first + bytes.size() / sizeof(uint32_t));
          if (!bytes.empty()) std::memcpy(&words[first], bytes.data(), bytes.size());
        },
        copies);
    return words;
  }
  /// Includes a frame that is due now, which the next step will still measure for itself.
  virtual MeasuredFrames read_measurements() = 0;

  virtual RunState save() = 0;
  /// Whether it has room for a state's arrays and agents.
  virtual bool can_restore(const RunState& state) const = 0;
  virtual void restore(const RunState& state) = 0;
  /// Takes a scene that has changed in any way, and restores a state in it.
  virtual void reload(const Scene& scene, IdCount ids, const RunState& state) = 0;
  /// Takes new settings, unless they need other arrays. Then it returns false, and changes nothing.
  virtual bool update_settings(const StepSettings& settings) = 0;
  /// Replaces the goals, their routes and the route meshes with the scene's.
  virtual void update_routing(const Scene& scene) = 0;
  virtual void update_obstacles(const Scene& scene) = 0;

  // These cost in proportion to their arguments, in which no id occurs twice.
  virtual void add_agents(const AddedAgents& added) = 0;
  virtual void find_agents(std::span<FoundAgent> agents) = 0;
  /// The agents must be in the run.
  virtual void edit_agents(std::span<const AgentEdit> edits) = 0;
  virtual void edit_overrides(std::span<const OverrideEdit> edits) = 0;
  /// The views stay set for later calls and steps, which lets a GPU keep its graphs.
  virtual void exchange(ExchangePass pass, const Exchange& views) = 0;
  /// Lets a run that has finished take another step.
  virtual void reopen() = 0;

  /// Dry-runs the next step up to the choice of velocity, without changing any result.
  virtual Probe probe(AgentId id) = 0;

  /// Starts listing the agents that need replanning.
  virtual void collect_route_requests() = 0;
  /// Waits for that list, which is in no order. Slots are valid until the next step.
  virtual std::vector<RouteRequest> route_requests() = 0;
  /// `paths` is the whole pool, of which the first `unchanged` corners are as they were.
  virtual void update_paths(std::span<const Corner> paths, size_t unchanged) = 0;
  /// Likewise.
  virtual void update_goals(std::span<const Goal> goals, size_t unchanged) = 0;
  virtual void update_routes(std::span<const RouteUpdate> updates) = 0;
  /// Has the host answer the agents that need a way round obstacles. They are in no order.
  virtual void plan_detours(const std::function<void(std::span<DetourRequest>)>& answer) = 0;
  /// Replaces the cost tables and the lists of open exits with the scene's.
  virtual void update_route_costs(const Scene& scene) = 0;
  /// Agents look up their routes again in the next step.
  virtual void close_doors(const std::vector<bool>& closed) = 0;

  /// Times on the executor's own clock. Reading the stopwatch waits for all queued work.
  virtual void start_stopwatch() = 0;
  virtual double stopwatch_seconds() = 0;

  /// Starts timing the passes from zero.
  virtual void time_passes() = 0;
  virtual PassSeconds pass_seconds() = 0;
};

}  // namespace vrimmel
