#include "simulation/engine.hpp"

#include <fmt/format.h>

#include "bake/crowd.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/gpu_backend.hpp"
#include "routing/detours.hpp"
#include "scenario/limits.hpp"
#include "simulation/compaction.hpp"
#include "simulation/exit_flows.hpp"
#include "simulation/memory_check.hpp"
#include "simulation/walks.hpp"

namespace vrimmel {
namespace {

constexpr double kSecondsBetweenPlans = 0.5;

CellSearch cell_search(NeighbourSearch search) {
  if (search == NeighbourSearch::adaptive) return CellSearch::adaptive;
  return search == NeighbourSearch::uniform ? CellSearch::uniform : CellSearch::brute_force;
}

/// The host memory that baking a scenario takes, as far as that is known beforehand.
size_t bytes_to_bake(const Scenario& scenario) {
  constexpr size_t kBytesPerOwnGoal = 256;  // With its path, and what planning holds meanwhile.
  size_t own_goals = 0;
  for (const Group& group : scenario.groups) {
    own_goals += std::ranges::count_if(group.starts,
                                       [](const Start& start) { return start.goal.has_value(); });
  }
  return people_in(scenario) * sizeof(Agent) + own_goals * kBytesPerOwnGoal;
}

/// Whether the goal has a path that closed doors may block.
bool has_planned_path(const Goal& goal) {
  return goal.has_path && !goal.is_stop;
}

uint64_t mesh_checksum(const Router& router) {
  return router.meshes().checksum(router.goals().size());
}

}  // namespace

Engine::Engine(const Scenario& scenario, const Hardware& hardware, const SharedBackend* shared,
               const Baked* earlier)
    : workers_(checked_threads(hardware.threads)),
      steps_between_plans_(steps_until(kSecondsBetweenPlans, scenario.time_step)) {
  if (scenario.volume)
    throw InputError("flocks in a volume run only one at a time, and not in a study or a batch");
  const size_t people = people_in(scenario);
  if (shared != nullptr) {
    use(shared->choice, shared->gpu.get());
  } else {
    use(choose_backend(hardware, people));
  }
  // Baking a large crowd is slow, so refuse one that clearly does not fit before starting.
  if (people <= kMaxAgents)
    choose_backend_with_memory(hardware, Scene{}, people, bytes_to_bake(scenario));
  baked_ = bake(scenario, workers_, earlier);
  baked_.scene.settings.obstacles.planning_steps = steps_between_plans_;
  limit_exit_flows(scenario, baked_);
  deadline_ = Deadline(scenario, baked_);
  choose_backend_with_memory(hardware, baked_.scene, baked_.people, 0);
  backend_->load(baked_.scene, cell_search(hardware.search));
  free_uploaded_arrays(baked_.scene);
}

void Engine::use(BackendChoice choice, SharedGpu* gpu) {
  const Hardware& hardware = choice.hardware;
  if (gpu != nullptr) {
    backend_ = gpu->make_backend();
  } else if (const std::shared_ptr<SharedGpu> own = share_gpu(hardware, 1)) {
    backend_ = own->make_backend();
  } else {
    backend_ = make_cpu_backend(workers_, instruction_set(hardware.simd));
  }
  backend_name_ = name_of(hardware.backend);
  choice_ = std::move(choice);
}

void Engine::choose_backend_with_memory(const Hardware& wanted, const Scene& scene, size_t people,
                                        size_t host_bytes) {
  try {
    require_memory(*backend_, scene, people, host_bytes);
  } catch (const MemoryError& error) {
    if (!error.is_on_gpu() || !is_backend_automatic(wanted)) throw;
    use(for_lack_of_gpu_memory(wanted));
    require_memory(*backend_, scene, people, host_bytes);
  }
}

uint32_t Engine::step_limit() const {
  if (const std::optional<uint32_t> fixed = deadline_.fixed_step()) return *fixed;
  return deadline_.step(baked_, backend_->counters(), edits_.summary.last_change);
}

Editor& Engine::editor() {
  edits_.summary.last_change = steps_;
  if (!editor_) editor_ = std::make_unique<Editor>(baked_, edits_, *backend_);
  return *editor_;
}

std::vector<float> Engine::radii() const {
  std::vector<float> radii = baked_.radii;
  radii.resize(roster_.ids(), static_cast<float>(usual_radius(baked_.model)));
  for (const FormerPerson& person : edits_.former_people) radii[person.id - 1] = person.radius;
  for (const AddedPerson& person : edits_.people) radii[person.id - 1] = person.radius;
  return radii;
}

void Engine::reopen() {
  backend_->reopen();
  sync_steps(backend_->counters(), false);
}

void Engine::settle(bool must_reroute) {
  ++revision_;
  const Counters counters = backend_->counters();
  if (counters.finished != 0) backend_->reopen();
  if (counters.finished != 0 || must_reroute) sync_steps(counters, must_reroute);
  if (!is_compaction_due(baked_, edits_)) return;
  compact(baked_, edits_, editor_->updater(), backend_->save(),
          keeps_history_ ? std::optional(walks_in_rows(*this)) : std::nullopt);
}

void Engine::sync_steps(const Counters& counters, bool must_reroute) {
  steps_ = counters.step;
  price_smoke();
  if (set_doors() || must_reroute) reroute(has_planned_path);
}

void Engine::update_obstacles() {
  if (editor_) editor_->updater().update_obstacles();
}

bool Engine::set_doors() {
  const Closures closures = doors().closures_at(steps_);
  if (closures == router().closures()) return false;
  const bool has_switched = !closures.has_same_access(router().closures());
  baked_.router->set_closures(closures, baked_.scene);
  backend_->update_route_costs(baked_.scene);
  if (has_switched) announce_new_routes();
  return has_switched;
}

void Engine::announce_new_routes() {
  std::vector<bool> closed;
  closed.reserve(router().closures().doors.size());
  for (const Closure& door : router().closures().doors)
    closed.push_back(door.access != Access::open);
  backend_->close_doors(closed);
}

std::optional<double> Engine::new_smoke_time() const {
  constexpr double kSecondsBetweenPrices = 2.0;
  if (!baked_.smoke) return std::nullopt;
  const uint32_t period = steps_until(kSecondsBetweenPrices, baked_.time_step);
  const double time =
      std::min((steps_ - steps_ % period) * baked_.time_step, baked_.smoke->last_time());
  return time != baked_.router->tables().smoke_time() ? std::optional(time) : std::nullopt;
}

void Engine::price_smoke() {
  const std::optional<double> time = new_smoke_time();
  if (!time || !baked_.router->tables().set_smoke_time(*time, baked_.scene)) return;
  backend_->update_route_costs(baked_.scene);
  announce_new_routes();
}

void Engine::update_jams(std::vector<uint32_t> costs) {
  if (baked_.router->tables().set_jam_costs(std::move(costs), baked_.scene))
    backend_->update_route_costs(baked_.scene);
}

void Engine::deliver(std::span<const RouteRequest> requests) {
  if (requests.empty()) return;
  Replanner& replanner = baked_.router->replanner();
  const ReplanResult result = replanner.answer(requests, baked_.scene);
  backend_->update_paths(replanner.paths().corners(), result.unchanged_corners);
  if (result.have_paths_moved) backend_->update_goals(router().goals().all(), 0);
  backend_->update_routes(result.routes);
}

void Engine::replan() {
  std::vector<RouteRequest> requests = backend_->route_requests();
  for (auto& [slot, agent] : requests) {
    // Somebody squeezed into a pocket with no way out keeps their anchor, and heads back to it.
    if (const std::optional<Place> anchor = router().anchors().find(agent))
      put_anchor(*anchor, agent);
  }
  deliver(requests);
}

void Engine::reroute(bool (*is_wanted)(const Goal&)) {
  const GoalTable& goals = router().goals();
  if (std::ranges::none_of(goals.all(), is_wanted)) return;
  std::vector<RouteRequest> requests;
  Slot slot = 0;
  backend_->read_agents([&](const Agent& agent) {
    if (agent.nav.status != Status::left && is_wanted(goals[agent.params.goal]))
      requests.push_back({slot, agent});
    ++slot;
  });
  workers_.for_ranges(requests.size(), 256, [&](size_t begin, size_t end) {
    for (auto& [at, agent] : std::span(requests).subspan(begin, end - begin)) {
      const std::optional<Place> anchor = router().anchors().find(agent);
      put_anchor(anchor ? *anchor
                        : nearest_place(goals.mesh_of(agent.params.goal).mesh, agent.body.position),
                 agent);
    }
  });
  deliver(requests);
}

void Engine::run(Pass pass, WhenFinished then) {
  update_obstacles();
  backend_->run(pass, then);
  if (pass != Pass::enter) return;
  end_step(then);
  answer_requests();
}

void Engine::end_step(WhenFinished then) {
  if (is_time_for_jams()) update_jams(backend_->read(&HostArrays::jam_costs));
  ++steps_;
  ++revision_;
  const bool changes_doors =
      doors().may_change_at(steps_) && doors().closures_at(steps_) != router().closures();
  const bool changes_smoke = new_smoke_time().has_value();
  if (changes_doors || changes_smoke || then == WhenFinished::stop) is_synced_ = false;
  if (changes_smoke && backend_->counters().finished == 0) price_smoke();
  if (changes_doors && backend_->counters().finished == 0 && set_doors()) reroute(has_planned_path);
  if (is_time_to_plan() && !router().meshes().all().empty()) backend_->collect_route_requests();
}

void Engine::answer_requests() {
  if (!is_time_to_plan()) return;
  if (!router().meshes().all().empty()) {
    replan();
    if (settings().obstacles.version == 0) return;
    backend_->plan_detours([&](std::span<DetourRequest> requests) {
      DetourPlanner(*baked_.router, baked_.scene).answer(requests);
    });
  } else if (measurement_setup()) {
    backend_->counters();  // Empties the logs of measurements, as replanning does.
  }
}

Checkpoint Engine::save() const {
  Checkpoint checkpoint{0, mesh_checksum(router()), backend_->save(), {}, {}, {}};
  if (is_edited()) checkpoint.edits = editor_->edits();
  for (uint32_t index = 0; index < router().goals().size(); ++index) {
    const std::span path = router().replanner().paths().of(router().goals()[index]);
    checkpoint.path_lengths.push_back(static_cast<uint32_t>(path.size()));
    std::ranges::copy(path, std::back_inserter(checkpoint.paths));
  }
  return checkpoint;
}

void Engine::relocate_agents(std::span<Agent> agents) const {
  for (Agent& agent : agents) {
    const uint32_t access_class = router().goals()[agent.params.goal].access_class;
    const Plan& ground = (*baked_.access_classes)[access_class];
    const Place place = ground.place_at(agent.body.position)
                            .value_or(Place{ground.mesh().triangles().front().corner[0], 0});
    agent.body.position = place.point;
    agent.nav.triangle = baked_.access_classes->first_triangle(access_class) + place.triangle;
  }
}

bool Engine::restore(Checkpoint checkpoint) {
  RunState& state = checkpoint.state;
  if (checkpoint.edits && !editor().replay(std::move(*checkpoint.edits))) return false;
  const auto is_known = [&](const Agent& agent) {
    return static_cast<uint32_t>(agent.params.id) - 1 < roster_.rows() &&
           agent.params.goal < router().goals().size();
  };
  // Another version, or another GEOS, may cut the same plan into other triangles.
  const bool has_other_meshes = checkpoint.meshes != mesh_checksum(router());
  if (has_other_meshes) forget_portals(state);
  if (checkpoint.path_lengths.size() != router().goals().size() || !backend_->can_restore(state) ||
      !std::ranges::all_of(state.agents, is_known)) {
    return false;
  }
  // Doors do not switch at the step that ends a run.
  is_synced_ = false;
  steps_ = state.counters.step - (state.counters.finished != 0 ? 1 : 0);
  price_smoke();
  set_doors();
  update_jams(state.arrays.jam_costs);
  steps_ = state.counters.step;
  if (has_other_meshes) relocate_agents(state.agents);
  backend_->restore(state);
  ++revision_;
  if (editor_) editor_->updater().count_goals(state);
  if (is_edited()) editor_->updater().update();
  baked_.router->replanner().restore(checkpoint.path_lengths, checkpoint.paths);
  backend_->update_paths(router().replanner().paths().corners(), 0);
  backend_->update_goals(router().goals().all(), 0);
  if (!has_other_meshes) return true;
  reroute([](const Goal& goal) { return goal.is_routed(); });
  baked_.warnings.emplace_back(
      "the checkpoint was saved on other meshes than this program makes of the plan. Everybody "
      "goes on from where they were, but not with the very bits of an unbroken run");
  return true;
}

void Engine::prepare_step(WhenFinished then) {
  update_obstacles();
  if (then == WhenFinished::go_on && !std::exchange(is_synced_, true) &&
      backend_->counters().finished != 0)
    reopen();
}

void Engine::launch_step(WhenFinished then) {
  backend_->step(then);
  const bool has_requests = (steps_ + 1) % steps_between_plans_ == 0 &&
                            (!router().meshes().all().empty() || measurement_setup());
  if (has_requests || is_time_for_jams() || doors().may_change_at(steps_ + 1))
    backend_->look_ahead();
}

bool Engine::is_time_for_jams() const {
  const uint32_t period = settings().routing.jam_steps;
  return period > 0 && steps_ % period == 0;
}

void Engine::step(WhenFinished then) {
  prepare_step(then);
  launch_step(then);
  end_step(then);
  answer_requests();
}

}  // namespace vrimmel
