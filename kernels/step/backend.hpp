// The one coarse interface between the library and a processor that runs the step.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "step/scene.hpp"

namespace vrimmel {

/// One step, in order.
enum class Pass : uint8_t {
  bin,
  walls,
  neighbours,
  sight,
  route,
  perceive,
  steer,
  avoid,
  least_violation,
  overlaps,
  move,
  enter,
};

inline constexpr std::array<std::string_view, 12> kPassNames{
    "bin",   "walls", "neighbours",      "sight",    "route", "perceive",
    "steer", "avoid", "least_violation", "overlaps", "move",  "enter"};

using PassSeconds = std::array<double, kPassNames.size()>;

/// A copy of one per-agent array, in order of id, with slots in it turned into ids.
struct FieldCopy {
  std::string name;
  size_t words_per_agent = 0;
  std::vector<uint32_t> words;
};

struct Inspection {
  std::vector<AgentId> ids;
  std::vector<FieldCopy> fields;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// The hardware in use, in words.
  virtual std::string description() const = 0;

  virtual void load(const Scene& scene) = 0;

  /// May return before the work is done; whatever reads a result waits for it.
  virtual void run(Pass pass) = 0;

  virtual Counters counters() = 0;
  /// In slot order. Those who have just left are still among them.
  virtual void read_agents(const std::function<void(const Agent&)>& visit) = 0;
  /// For each entrant, the step at which they entered, or 0.
  virtual std::vector<uint32_t> entry_steps() = 0;

  /// All that steering remembers, as words. Empty in a scene that does not use it.
  virtual std::vector<uint32_t> read_minds() = 0;

  /// The agents' state, and what the pass that has just run wrote.
  virtual Inspection inspect(Pass after) = 0;

  /// Rehearses the next step as far as the choice of velocity, and changes no result.
  virtual Probe probe(AgentId id) = 0;

  /// Who has lost their route, in no particular order. Slots hold until the next step.
  virtual std::vector<RouteRequest> route_requests() = 0;
  /// `paths` is the whole pool, of which the first `unchanged` corners are as they were.
  virtual void update_paths(std::span<const Corner> paths, size_t unchanged) = 0;
  virtual void update_goals(std::span<const Goal> goals) = 0;
  virtual void update_routes(std::span<const RouteUpdate> updates) = 0;

  /// Starts timing the passes from zero.
  virtual void time_passes() = 0;
  virtual PassSeconds pass_seconds() = 0;
};

}  // namespace vrimmel
