#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vrimmel/changes.hpp"
#include "vrimmel/description.hpp"
#include "vrimmel/queries.hpp"
#include "vrimmel/scenario.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel {

enum class BackendKind : std::uint8_t {
  automatic,  ///< `cuda` for 10,000 agents or more if they fit a GPU's memory, else `cpu`.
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
  int threads = 0;  ///< 0 means one per core. Every backend plans routes on these threads.
  Simd simd = Simd::automatic;
  NeighbourSearch search = NeighbourSearch::adaptive;
  /// The CUDA device number. With `automatic`, setting it requests the GPU. The default is the
  /// current device of the thread that constructs the simulation.
  std::optional<int> device = std::nullopt;
};

/// All agents present at one moment, sorted by id.
struct Snapshot {
  double time = 0.0;
  std::vector<std::uint32_t> ids;
  std::vector<Position> positions;
  std::vector<Direction> velocities;  ///< In m/s.
  /// Indices into RunDescription::levels. This and the next are empty for a plan without floors.
  std::vector<std::uint32_t> levels = {};
  std::vector<double> heights = {};  ///< Of the feet.
};

struct Tally {
  std::uint32_t steps = 0;
  double time = 0.0;
  std::uint32_t agents = 0;      ///< All agents, including those added or yet to enter.
  std::uint32_t arrived = 0;     ///< At a point goal, or through an exit.
  std::uint32_t remaining = 0;   ///< Agents with a goal that have not reached it.
  std::uint32_t infeasible = 0;  ///< Agents with no collision-free velocity in the last step.
  double max_overlap = 0.0;      ///< Between two bodies, at any step after the first second.
  std::uint32_t present = 0;     ///< In the run during the last step.
  bool finished = false;         ///< Every agent has a goal and has arrived.
  double entry_delay = 0.0;      ///< The longest wait of any agent for space to enter.
};

/// Warnings for the user about a run that ended with this tally: agents could not enter on time.
std::vector<std::string> warnings_of(const Tally& tally);

struct Straggler {
  std::uint32_t id = 0;
  Position position;
  std::string floor = {};
};

/// What is left of an agent's route, from its position on.
struct TracedRoute {
  std::vector<Position> points;
  std::vector<double> heights;  ///< Only in a building.
};

/// A half-plane of allowed velocities v: v.x * normal.x + v.y * normal.y >= least.
struct VelocityLimit {
  Direction normal;
  double least = 0.0;
  std::optional<std::uint32_t> neighbour;  ///< The id of the avoided agent; absent for a wall.
};

/// One agent's state, and the inputs from which its next velocity will be chosen.
struct AgentReport {
  std::uint32_t id = 0;
  Position position;
  Direction velocity;
  double radius = 0.0;
  double free_speed = 0.0;
  bool has_arrived = false;
  std::vector<Position> route;  ///< From the agent's position on; empty if it has no route.
  Direction preferred_velocity;
  double speed_limit = 0.0;
  std::vector<VelocityLimit> limits;  ///< Walls first, then neighbours from the nearest.
  std::string state;                  ///< Empty unless their group has states.
  /// The point beside its route that the agent heads for to avoid a crowd, if any. `route` then
  /// leads through it.
  std::optional<Position> aim = std::nullopt;
  std::vector<double> route_heights = {};  ///< Of the points of `route`, in a building.
};

struct PassTime {
  std::string name;
  double seconds = 0.0;
};

class Editor;
class Engine;
struct SharedBackend;

/// One run of a scenario. For use by one thread at a time.
class Simulation {
 public:
  /// Builds the navmesh, places the agents and plans their routes. Throws InputError if the
  /// scenario cannot run or the requested hardware is missing, and MemoryError if it would not fit.
  explicit Simulation(const Scenario& scenario, const Hardware& hardware = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Takes exactly that many steps, also past the time limit and after every agent has arrived. On
  /// a GPU it may return before the steps are done; whatever reads a result waits for them.
  void step(std::uint32_t steps = 1);
  /// As step(), but time stops at the step in which the run finishes.
  void step_unless_finished(std::uint32_t steps);
  /// Lets a GPU begin the next step, so that it is not idle while the caller reads a tally or a
  /// snapshot. No result depends on it, and an edit of agents discards that work.
  void look_ahead();

  /// Clears Tally::finished, so that run() takes another step. Every edit does this too, except
  /// edits of preferred velocities.
  void reopen();

  /// Starts the run again without its edits, with the same seed or another. The plan's meshes and
  /// maps are used again. If it throws, nothing has changed.
  void reset(std::optional<std::uint64_t> seed = std::nullopt);
  /// An independent copy of the run as it is now, which shares the plan's meshes.
  Simulation clone() const;
  std::uint64_t seed() const;

  // Edits between steps. An edit that throws InputError has changed nothing. A list of goals or
  // velocities holds one value for all ids, or one per id.

  /// Returns the id of the first new agent. The others have the ids that follow.
  std::uint32_t add_agents(const Newcomers& newcomers);
  void remove_agents(std::span<const std::uint32_t> ids);
  /// Also cancels the agents' journeys. `floor` is that of the goals that are points.
  void set_goals(std::span<const std::uint32_t> ids, std::span<const Destination> goals,
                 std::string_view floor = {});
  /// Each velocity holds until it is set again or cleared. Ids of absent agents are accepted too.
  void set_preferred_velocities(std::span<const std::uint32_t> ids,
                                std::span<const Direction> velocities);
  void clear_preferred_velocities(std::span<const std::uint32_t> ids);
  /// The same for controlled agents, which move with exactly these velocities, short of walls.
  void set_velocities(std::span<const std::uint32_t> ids, std::span<const Direction> velocities);
  /// Opens or closes doors and exits by name, replacing the rest of their timetables.
  void set_doors(std::span<const std::string> names, Opening opening);
  /// Returns the obstacle's id. These count from 1, apart from those of agents.
  std::uint32_t add_obstacle(const Area& area);
  /// Gives an obstacle another outline. Without a floor, it stays on the one that it has.
  void move_obstacle(std::uint32_t id, const Area& area);
  void move_obstacle(std::uint32_t id, Direction offset);
  void remove_obstacle(std::uint32_t id);
  /// From now on, walks() and description() keep all added agents, however long ago they left.
  /// Recording a trajectory calls this.
  void keep_history();

  // Queries. They throw InputError for an agent that is not in the run, and stay on one floor.

  /// Either list may hold one value for all rays. A ray ignores the bodies that it begins in, and
  /// has the length 0 if it begins in a wall or an obstacle.
  std::vector<RayHit> raycast(std::span<const Position> origins,
                              std::span<const Direction> directions,
                              const RayOptions& options = {}) const;
  /// `count` entries for each point, nearest first. Walls hide nobody.
  std::vector<Neighbour> nearest_agents(std::span<const Position> points, std::size_t count,
                                        double max_distance = Neighbour{}.distance,
                                        std::string_view floor = {}) const;
  /// The same for agents, each without itself.
  std::vector<Neighbour> neighbours(std::span<const std::uint32_t> ids, std::size_t count,
                                    double max_distance = Neighbour{}.distance) const;
  /// For each point, the nearest one that is on the walkable area and in no obstacle.
  std::vector<Position> nearest_walkable(std::span<const Position> points,
                                         std::string_view floor = {}) const;
  /// A route is empty if the agent has no goal, has arrived, or is shut in by obstacles.
  std::vector<TracedRoute> routes_of(std::span<const std::uint32_t> ids) const;
  /// What these agents touch now, to within a millimetre.
  std::vector<Contact> contacts(std::span<const std::uint32_t> ids) const;
  /// The same for all controlled agents.
  std::vector<Contact> contacts() const;

  Tally tally() const;
  Snapshot snapshot() const;
  /// As snapshot(), but reuses the memory of `into`.
  void snapshot(Snapshot& into) const;
  /// An asynchronous snapshot, so that a GPU can take further steps while the crowd is copied.
  /// finish_snapshot() reuses the memory of `into`, and throws std::logic_error if none was begun.
  void begin_snapshot();
  void finish_snapshot(Snapshot& into);
  /// Up to `most` agents, lowest ids first, that have not reached their goal, entered or not.
  std::vector<Straggler> stragglers(std::size_t most) const;
  /// The intervals in which each agent has been on the move so far, and how each ended.
  std::vector<Walk> walks() const;
  /// A hash of all state that later steps depend on, and of when and where each agent left.
  std::uint64_t state_hash() const;
  /// What has been measured so far, up to the time limit. Throws InputError unless the scenario
  /// has `measuring`.
  Survey survey() const;

  /// Writes a checkpoint with all that later steps and the survey depend on. The file appears only
  /// once it is complete. Throws InputError rather than replace a file that is not a checkpoint.
  void save(const std::filesystem::path& checkpoint) const;
  /// Continues from a checkpoint of the same scenario, saved on any hardware, including its edits.
  /// Only the time limit may differ. Throws InputError, and changes nothing, if the checkpoint is
  /// damaged or of another scenario, or if this run has been edited.
  void resume(const std::filesystem::path& checkpoint);
  bool is_resumed() const;

  /// Returns nothing if the agent is not in the run. Costs about one step, and changes no result.
  std::optional<AgentReport> inspect(std::uint32_t id);
  /// The remaining routes of a sample of about `most` agents. The sample is the same at every step.
  std::vector<std::vector<Position>> routes(std::size_t most) const;
  /// The same with heights.
  std::vector<TracedRoute> traced_routes(std::size_t most) const;

  double time_step() const;
  /// The step at which run() stops, unless the run finishes sooner. With a time limit, it is fixed.
  /// Without one it advances while any agent makes progress, so query it again after each step.
  std::uint32_t step_limit() const;
  /// The walkable area less its obstacles, as WKT. In a building it is that of the first floor.
  std::string plan_wkt() const;
  RunDescription description() const;
  /// Warnings about parts of the scenario that are suspect but do not prevent a run.
  const std::vector<std::string>& warnings() const;

  /// "cpu", "cuda" or "checked".
  const std::string& backend() const;
  /// Why that backend was chosen, as a clause that can follow "because".
  const std::string& backend_reason() const;
  /// As in "8 threads, AVX2", or the GPU's name.
  std::string hardware() const;

  /// The bytes that the backend has allocated: GPU memory, if the step runs on a GPU.
  std::size_t memory() const;

  /// A stopwatch in seconds, on the processor that runs the step. Reading it waits for a GPU.
  void start_stopwatch();
  double stopwatch() const;

  /// Resets the per-pass timers and starts them.
  void time_passes();
  std::vector<PassTime> pass_times() const;

 private:
  friend class BatchArrays;
  friend class Lockstep;
  struct Parts;
  explicit Simulation(std::unique_ptr<Parts> parts);
  /// `like` is a run of the same scenario, or null.
  Simulation(std::shared_ptr<const Scenario> scenario, std::uint64_t seed,
             const SharedBackend& shared, const Simulation* like);
  Engine& engine();
  Editor& editor();

  std::unique_ptr<Parts> parts_;
};

}  // namespace vrimmel
