#pragma once

#include "bake/bake.hpp"
#include "simulation/backend_choice.hpp"
#include "simulation/checkpoint.hpp"
#include "simulation/deadline.hpp"
#include "simulation/editor.hpp"
#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// A baked scene on a backend, with the host's share of the work between steps.
class Engine {
 public:
  /// With `shared`, the backend is not chosen from `hardware`, which must name the same one.
  /// `earlier` is as for bake().
  Engine(const Scenario& scenario, const Hardware& hardware, const SharedBackend* shared = nullptr,
         const Baked* earlier = nullptr);

  /// Runs one pass. Every few steps, after the last pass, agents that have lost their route get a
  /// new one, and doors open and close. This happens at fixed steps, so the result does not depend
  /// on the speed of the host or the backend.
  void run(Pass pass, WhenFinished then = WhenFinished::stop);
  void step(WhenFinished then = WhenFinished::stop);

  // A step is prepare_step(), launch_step(), end_step() and answer_requests(). Runs that share a
  // GPU go through each of these together, so that they share their launches and their waits.
  void prepare_step(WhenFinished then);
  /// If the host is to wait after this step, it has the backend look ahead meanwhile.
  void launch_step(WhenFinished then);
  void end_step(WhenFinished then);
  void answer_requests();

  /// Lets a run that has finished take another step.
  void reopen();
  /// Call settle() after any edit but one of velocities.
  Editor& editor();
  /// Lets a run that has finished go on, and applies the door states of its step.
  void settle(bool must_reroute = false);
  /// Lays out the obstacles if they have changed. A step does so by itself.
  void update_obstacles();
  /// From now on, the walks and radii of added agents are kept after they have left.
  void keep_history() { keeps_history_ = true; }
  bool is_edited() const { return editor_ && editor_->updater().has_loaded(); }
  const Edits& edits() const { return edits_; }
  const Roster& roster() const { return roster_; }
  /// Where an added agent's journey begins among the stages. `index` counts the added agents.
  uint32_t first_stage_of(size_t index) const {
    return editor_->updater().added_rows().first_stage(index);
  }
  /// It changes with every step and edit.
  uint64_t revision() const { return revision_; }

  /// The caller must fill in Checkpoint::scenario.
  Checkpoint save() const;
  /// Returns false if the checkpoint does not fit the scene. The run must not have been edited.
  bool restore(Checkpoint checkpoint);

  /// As Simulation::step_limit().
  uint32_t step_limit() const;
  const Deadline& deadline() const { return deadline_; }

  const Baked& baked() const { return baked_; }
  Backend& backend() const { return *backend_; }
  const Workers& workers() const { return workers_; }
  const BackendChoice& backend_choice() const { return choice_; }
  const std::string& backend_name() const { return backend_name_; }
  const std::string& backend_reason() const { return choice_.reason; }
  const Plan& plan() const { return *baked_.plan; }
  const Router& router() const { return *baked_.router; }
  const std::vector<std::string>& warnings() const { return baked_.warnings; }
  const StepSettings& settings() const { return baked_.scene.settings; }
  const std::vector<Entrant>& entrants() const { return baked_.scene.entrants; }
  const std::optional<MeasurementSetup>& measurement_setup() const {
    return baked_.measurement_setup;
  }
  const Doors& doors() const { return *baked_.doors; }
  const std::vector<Exit>& exits() const { return baked_.exits; }
  /// In order of id.
  std::vector<float> radii() const;
  uint32_t agent_count() const { return roster_.ids(); }

 private:
  void use(BackendChoice choice, SharedGpu* gpu = nullptr);
  bool is_time_to_plan() const { return steps_ % steps_between_plans_ == 0; }
  bool is_time_for_jams() const;
  /// Falls back to the CPU if the GPU is too small and the choice is automatic. Throws MemoryError.
  void choose_backend_with_memory(const Hardware& wanted, const Scene& scene, size_t people,
                                  size_t host_bytes);
  /// Returns whether a door or an exit has opened or closed.
  bool set_doors();
  /// Closes the doors on the backend, and has all agents look up their routes again.
  void announce_new_routes();
  /// The time whose smoke the routes should now count, unless they count it already.
  std::optional<double> new_smoke_time() const;
  void price_smoke();
  void update_jams(std::vector<uint32_t> costs);
  /// Answers the agents that have lost their route.
  void replan();
  /// Gives a new anchor and path to each agent for which `is_wanted` holds.
  void reroute(bool (*is_wanted)(const Goal&));
  void sync_steps(const Counters& counters, bool must_reroute);
  void deliver(std::span<const RouteRequest> requests);
  void relocate_agents(std::span<Agent> agents) const;

  Workers workers_;
  std::string backend_name_;
  BackendChoice choice_;
  std::unique_ptr<Backend> backend_;
  Baked baked_;
  Edits edits_;
  Roster roster_{baked_, edits_};
  std::unique_ptr<Editor> editor_;
  bool keeps_history_ = false;
  uint64_t revision_ = 0;
  uint32_t steps_between_plans_;
  uint32_t steps_ = 0;
  /// False if the backend may have skipped steps, or the host a door switch, because the run had
  /// finished. Finding out means waiting for the backend.
  bool is_synced_ = true;
  Deadline deadline_;
};

}  // namespace vrimmel
