#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vrimmel/changes.hpp"
#include "vrimmel/description.hpp"
#include "vrimmel/scenario.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel {

enum class BackendKind : std::uint8_t {
  automatic,  ///< `cuda` for 10,000 people or more if a GPU has room, otherwise `cpu`.
  cpu,
  cuda,
  checked,  ///< The GPU's code on the CPU, with every access checked. Slow.
};

enum class Simd : std::uint8_t { automatic, baseline, avx2, avx512 };

enum class NeighbourSearch : std::uint8_t {
  adaptive,     ///< A grid whose crowded cells are split.
  uniform,      ///< The grid alone, for comparison.
  brute_force,  ///< Every pair, for comparison.
};

/// Where a simulation runs. No result depends on it.
struct Hardware {
  BackendKind backend = BackendKind::automatic;
  int threads = 0;  ///< 0 means one per core. Routes are planned on these with any backend.
  Simd simd = Simd::automatic;
  NeighbourSearch search = NeighbourSearch::adaptive;
  /// The GPU for `cuda`, as CUDA numbers them. With `automatic`, naming one asks for it. By default
  /// it is the device that is current in the thread which makes the simulation.
  std::optional<int> device = std::nullopt;
};

/// Everybody who is in the run at one moment, by rising id.
struct Snapshot {
  double time = 0.0;
  std::vector<std::uint32_t> ids;
  std::vector<Position> positions;
  std::vector<Direction> velocities;  ///< In m/s.
};

struct Tally {
  std::uint32_t steps = 0;
  double time = 0.0;
  std::uint32_t agents = 0;      ///< In the scenario, entered or not, or added since.
  std::uint32_t arrived = 0;     ///< At a point goal, or through an exit.
  std::uint32_t remaining = 0;   ///< Those with a goal who have not reached it.
  std::uint32_t infeasible = 0;  ///< Who found no velocity free of collisions in the last step.
  double max_overlap = 0.0;      ///< Between two bodies, at any step after the first second.
  std::uint32_t present = 0;     ///< In the run during the last step.
  bool finished = false;         ///< Everybody has a goal and has arrived.
  double entry_delay = 0.0;      ///< The longest that anybody has had to wait for room to enter.
};

/// What a user should be told of a run that has ended so: that people could not enter on time.
std::vector<std::string> warnings_of(const Tally& tally);

struct Straggler {
  std::uint32_t id = 0;
  Position position;
};

/// The velocities v with v.x * normal.x + v.y * normal.y >= least.
struct VelocityLimit {
  Direction normal;
  double least = 0.0;
  std::optional<std::uint32_t> neighbour;  ///< Whom it avoids; absent for a wall.
};

/// One person, and what they will choose their next velocity from.
struct AgentReport {
  std::uint32_t id = 0;
  Position position;
  Direction velocity;
  double radius = 0.0;
  double free_speed = 0.0;
  bool has_arrived = false;
  std::vector<Position> route;  ///< From their position on; empty if they have no way to go.
  Direction preferred_velocity;
  double speed_limit = 0.0;
  std::vector<VelocityLimit> limits;  ///< Walls first, then neighbours from the nearest.
  std::string state;                  ///< Empty unless their group has states.
};

struct PassTime {
  std::string name;
  double seconds = 0.0;
};

/// One run of a scenario. For use by one thread at a time.
class Simulation {
 public:
  /// Meshes the plan, places the people and plans their routes. Throws InputError if the scenario
  /// cannot be run, or the hardware asked for is not there, and MemoryError if it would not fit.
  explicit Simulation(const Scenario& scenario, const Hardware& hardware = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Takes exactly that many steps, also past the time limit and after every agent has arrived. On
  /// a GPU it may return before the steps are done; whatever reads a result waits for them.
  void step(std::uint32_t steps = 1);
  /// The same, but time stops at the step in which the run finishes.
  void step_unless_finished(std::uint32_t steps);

  /// Clears Tally::finished, so that run() takes another step. Any edit but one of preferred
  /// velocities does so too.
  void reopen();

  // Changes between steps. Each throws InputError, and then has changed nothing. A list of goals
  // or velocities has one for all, or one for each.

  /// Returns the first newcomer's id, which the others' follow.
  std::uint32_t add_agents(const Newcomers& newcomers);
  void remove_agents(std::span<const std::uint32_t> ids);
  /// Ends whatever journey they were on.
  void set_goals(std::span<const std::uint32_t> ids, std::span<const Destination> goals);
  /// Each holds until it is set again or cleared. Those who are not in the run may be named too.
  void set_preferred_velocities(std::span<const std::uint32_t> ids,
                                std::span<const Direction> velocities);
  void clear_preferred_velocities(std::span<const std::uint32_t> ids);
  /// For doors and exits by name. It takes the place of what is left of their timetables.
  void set_doors(std::span<const std::string> names, Opening opening);

  Tally tally() const;
  Snapshot snapshot() const;
  /// The same, in the memory of `into`.
  void snapshot(Snapshot& into) const;
  /// The same in two halves, so that a GPU can take further steps while the crowd is copied.
  /// The second reuses the memory of `into`, and throws std::logic_error if none was begun.
  void begin_snapshot();
  void finish_snapshot(Snapshot& into);
  /// The first `most` by id of those who are still short of their goal, entered or not.
  std::vector<Straggler> stragglers(std::size_t most) const;
  /// When everybody has been on their way so far, and how that ended.
  std::vector<Walk> walks() const;
  /// Of all that later steps depend on, and of when and where each person left.
  std::uint64_t state_hash() const;
  /// What has been measured so far, up to the time limit. Throws InputError unless the scenario
  /// has `measuring`.
  Survey survey() const;

  /// Writes all that later steps and the survey depend on. The file takes its name only when it
  /// is whole. Throws InputError rather than replace a file that is no checkpoint.
  void save(const std::filesystem::path& checkpoint) const;
  /// Goes on from a checkpoint of the same scenario, saved on any hardware. Only the time limit may
  /// differ. Throws InputError, and changes nothing, if it is damaged or of another scenario, or if
  /// this run has been changed. The changes to the run that was saved come with it.
  void resume(const std::filesystem::path& checkpoint);
  bool is_resumed() const;

  /// Nothing if that person is not in the run. It costs about a step, and changes no result.
  std::optional<AgentReport> inspect(std::uint32_t id);
  /// The ways still to go of about `most` people. It takes the same people from step to step.
  std::vector<std::vector<Position>> routes(std::size_t most) const;

  double time_step() const;
  /// The step at which run() stops, unless the run finishes sooner. With a time limit, it is fixed.
  /// Without one it moves on for as long as anybody makes progress, so ask anew after each step.
  std::uint32_t step_limit() const;
  /// The walkable area less its obstacles, as WKT.
  std::string plan_wkt() const;
  RunDescription description() const;
  /// What is doubtful in the scenario, though it runs.
  const std::vector<std::string>& warnings() const;

  /// "cpu", "cuda" or "checked".
  const std::string& backend() const;
  /// Why that one, as a clause that can follow "because".
  const std::string& backend_reason() const;
  /// As in "8 threads, AVX2", or the GPU's name.
  std::string hardware() const;

  /// The bytes that the backend holds: on the GPU, if that is where the step runs.
  std::size_t memory() const;

  /// In seconds, by the clock of the processor that runs the step. Reading it waits for a GPU.
  void start_stopwatch();
  double stopwatch() const;

  /// Starts timing the passes of the step from zero.
  void time_passes();
  std::vector<PassTime> pass_times() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace vrimmel
