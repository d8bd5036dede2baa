#include "vrimmel/simulation.hpp"

#include <fmt/format.h>

#include "simulation/crowd_runner.hpp"
#include "simulation/flock_runner.hpp"
#include "simulation/protection.hpp"
#include "simulation/run_survey.hpp"
#include "simulation/walks.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {

std::string_view version() {
  return VRIMMEL_VERSION;
}

namespace {

/// Calls `use` with the scenario, which is copied only if it needs another seed.
template <class Use>
auto with_seed(const Scenario& scenario, uint64_t seed, Use use) {
  if (seed == scenario.seed) return use(scenario);
  Scenario seeded = scenario;
  seeded.seed = seed;
  return use(seeded);
}

std::unique_ptr<Runner> make_runner(const Scenario& scenario, const Hardware& hardware) {
  if (scenario.volume) return make_flock_runner(scenario, *scenario.volume, hardware);
  return std::make_unique<CrowdRunner>(scenario, hardware, nullptr);
}

}  // namespace

struct Simulation::Parts {
  Parts(std::unique_ptr<Runner> made, std::shared_ptr<const Scenario> given, uint64_t own_seed)
      : runner(std::move(made)),
        crowd(dynamic_cast<CrowdRunner*>(runner.get())),
        scenario(std::move(given)),
        seed(own_seed) {}

  CrowdRunner& crowd_runner() const {
    if (crowd != nullptr) return *crowd;
    throw InputError("flocks in a volume cannot be measured, queried, or changed between steps");
  }
  Engine& engine() const { return crowd_runner().engine(); }

  uint64_t fingerprint() {
    if (!known_fingerprint) {
      known_fingerprint =
          with_seed(*scenario, seed, [](const Scenario& one) { return vrimmel::fingerprint(one); });
    }
    return *known_fingerprint;
  }

  void receive(Snapshot& into) {
    is_sending = false;
    runner->receive_frame(into);
  }

  /// Receives any frame in flight, because the backend sends one frame at a time.
  void receive_pending_frame() {
    if (is_sending) receive(received.emplace());
  }

  Editor& editor() {
    receive_pending_frame();
    return engine().editor();
  }

  /// Applies an edit that lets a finished run go on.
  template <class Change>
  void edit(Change change) {
    change(editor());
    engine().settle();
  }

  std::unique_ptr<Runner> runner;
  CrowdRunner* crowd;  ///< The same, or null for flocks in a volume.
  bool is_resumed = false;
  bool is_sending = false;
  std::optional<Snapshot> received;  ///< A begun snapshot that had to be received early.
  std::shared_ptr<const Scenario> scenario;
  uint64_t seed;  ///< It replaces the scenario's.
  std::optional<uint64_t> known_fingerprint;
};

Simulation::Simulation(const Scenario& scenario, const Hardware& hardware) {
  std::unique_ptr<Runner> runner = make_runner(scenario, hardware);
  parts_ = std::make_unique<Parts>(std::move(runner), std::make_shared<const Scenario>(scenario),
                                   scenario.seed);
}

Simulation::Simulation(std::shared_ptr<const Scenario> scenario, uint64_t seed,
                       const SharedBackend& shared, const Simulation* like) {
  const Baked* earlier = like != nullptr ? &like->parts_->engine().baked() : nullptr;
  std::unique_ptr<Runner> runner = with_seed(*scenario, seed, [&](const Scenario& seeded) {
    return std::make_unique<CrowdRunner>(seeded, shared.choice.hardware, &shared, earlier);
  });
  parts_ = std::make_unique<Parts>(std::move(runner), std::move(scenario), seed);
}

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Engine& Simulation::engine() {
  return parts_->engine();
}

Editor& Simulation::editor() {
  return parts_->editor();
}

void Simulation::step(uint32_t steps) {
  for (uint32_t i = 0; i < steps; ++i) parts_->runner->step(WhenFinished::go_on);
}

void Simulation::step_unless_finished(uint32_t steps) {
  for (uint32_t i = 0; i < steps; ++i) parts_->runner->step(WhenFinished::stop);
}

void Simulation::look_ahead() {
  if (parts_->crowd != nullptr) parts_->engine().backend().look_ahead();
}

void Simulation::reopen() {
  if (parts_->crowd != nullptr) parts_->engine().reopen();
}

void Simulation::reset(std::optional<uint64_t> seed) {
  const uint64_t wanted = seed.value_or(parts_->seed);
  std::unique_ptr<Runner> runner =
      with_seed(*parts_->scenario, wanted,
                [&](const Scenario& seeded) { return parts_->runner->restarted(seeded); });
  parts_ = std::make_unique<Parts>(std::move(runner), parts_->scenario, wanted);
}

Simulation Simulation::clone() const {
  parts_->receive_pending_frame();
  std::unique_ptr<Runner> runner =
      with_seed(*parts_->scenario, parts_->seed,
                [&](const Scenario& seeded) { return parts_->runner->clone(seeded); });
  return Simulation(std::make_unique<Parts>(std::move(runner), parts_->scenario, parts_->seed));
}

uint64_t Simulation::seed() const {
  return parts_->seed;
}

uint32_t Simulation::add_agents(const Newcomers& newcomers) {
  const uint32_t first = parts_->engine().agent_count() + 1;
  parts_->edit([&](Editor& editor) { editor.add(newcomers); });
  return first;
}

void Simulation::remove_agents(std::span<const uint32_t> ids) {
  parts_->edit([&](Editor& editor) { editor.remove(ids); });
}

void Simulation::set_goals(std::span<const uint32_t> ids, std::span<const Destination> goals,
                           std::string_view floor) {
  parts_->edit([&](Editor& editor) { editor.set_goals(ids, goals, floor); });
}

void Simulation::set_preferred_velocities(std::span<const uint32_t> ids,
                                          std::span<const Direction> velocities) {
  parts_->editor().set_velocity_overrides(ids, velocities);
}

void Simulation::clear_preferred_velocities(std::span<const uint32_t> ids) {
  parts_->editor().clear_overrides(ids);
}

void Simulation::set_velocities(std::span<const uint32_t> ids,
                                std::span<const Direction> velocities) {
  parts_->engine().roster().require_controlled(ids);
  parts_->editor().set_velocity_overrides(ids, velocities);
}

void Simulation::set_doors(std::span<const std::string> names, Opening opening) {
  if (parts_->editor().edit_doors(names, opening)) parts_->engine().settle(true);
}

uint32_t Simulation::add_obstacle(const Area& area) {
  uint32_t id = 0;
  parts_->edit([&](Editor& editor) { id = editor.add_obstacle(area); });
  return id;
}

void Simulation::move_obstacle(uint32_t id, const Area& area) {
  parts_->edit([&](Editor& editor) { editor.move_obstacle(id, area); });
}

void Simulation::move_obstacle(uint32_t id, Direction offset) {
  parts_->edit([&](Editor& editor) { editor.move_obstacle(id, offset); });
}

void Simulation::remove_obstacle(uint32_t id) {
  parts_->edit([&](Editor& editor) { editor.remove_obstacle(id); });
}

void Simulation::keep_history() {
  if (parts_->crowd != nullptr) parts_->engine().keep_history();
}

std::vector<RayHit> Simulation::raycast(std::span<const Position> origins,
                                        std::span<const Direction> directions,
                                        const RayOptions& options) const {
  return parts_->crowd_runner().queries().raycast(origins, directions, options);
}

std::vector<Neighbour> Simulation::nearest_agents(std::span<const Position> points, size_t count,
                                                  double max_distance,
                                                  std::string_view floor) const {
  return parts_->crowd_runner().queries().nearest_agents(points, count, max_distance, floor);
}

std::vector<Neighbour> Simulation::neighbours(std::span<const uint32_t> ids, size_t count,
                                              double max_distance) const {
  return parts_->crowd_runner().queries().neighbours(ids, count, max_distance);
}

std::vector<Position> Simulation::nearest_walkable(std::span<const Position> points,
                                                   std::string_view floor) const {
  return parts_->crowd_runner().queries().nearest_walkable(points, floor);
}

std::vector<TracedRoute> Simulation::routes_of(std::span<const uint32_t> ids) const {
  return parts_->crowd_runner().routes_of(ids);
}

std::vector<Contact> Simulation::contacts(std::span<const uint32_t> ids) const {
  return parts_->crowd_runner().queries().contacts(ids);
}

std::vector<Contact> Simulation::contacts() const {
  return contacts(parts_->crowd_runner().queries().controlled_ids());
}

Tally Simulation::tally() const {
  return parts_->runner->tally();
}

std::vector<std::string> warnings_of(const Tally& tally) {
  constexpr double kBacklog = 5.0;  // s
  if (tally.entry_delay <= kBacklog) return {};
  return {fmt::format(
      "people had to wait up to {:.0f} s for room to enter, which is in no travel time or density. "
      "Enlarge the area in which they enter, so that the queue is on the plan",
      tally.entry_delay)};
}

std::vector<Walk> Simulation::walks() const {
  return parts_->crowd != nullptr ? walks_of(parts_->engine()) : std::vector<Walk>();
}

Snapshot Simulation::snapshot() const {
  Snapshot now;
  snapshot(now);
  return now;
}

void Simulation::snapshot(Snapshot& into) const {
  parts_->receive_pending_frame();
  parts_->runner->send_frame();
  parts_->receive(into);
}

void Simulation::begin_snapshot() {
  parts_->receive_pending_frame();
  parts_->received.reset();
  parts_->runner->send_frame();
  parts_->is_sending = true;
}

void Simulation::finish_snapshot(Snapshot& into) {
  if (parts_->is_sending) return parts_->receive(into);
  if (!parts_->received) throw std::logic_error("finish_snapshot() needs a begin_snapshot()");
  into = std::move(*parts_->received);
  parts_->received.reset();
}

std::vector<Straggler> Simulation::stragglers(size_t most) const {
  return parts_->crowd != nullptr ? parts_->crowd->stragglers(most) : std::vector<Straggler>();
}

uint64_t Simulation::state_hash() const {
  parts_->receive_pending_frame();
  return parts_->runner->state_hash();
}

Survey Simulation::survey() const {
  const Engine& engine = parts_->engine();
  return survey_of(engine, parts_->crowd->outline());
}

void Simulation::save(const std::filesystem::path& checkpoint) const {
  protect_inputs(checkpoint, {});
  require_checkpoint_or_absent(checkpoint);
  parts_->receive_pending_frame();
  parts_->runner->save(checkpoint, parts_->fingerprint());
}

void Simulation::resume(const std::filesystem::path& checkpoint) {
  parts_->receive_pending_frame();
  parts_->runner->resume(checkpoint, parts_->fingerprint());
  parts_->is_resumed = true;
}

bool Simulation::is_resumed() const {
  return parts_->is_resumed;
}

std::optional<AgentReport> Simulation::inspect(uint32_t id) {
  return parts_->crowd != nullptr ? parts_->crowd->inspect(id) : std::nullopt;
}

std::vector<std::vector<Position>> Simulation::routes(size_t most) const {
  std::vector<std::vector<Position>> routes;
  for (TracedRoute& route : traced_routes(most)) routes.push_back(std::move(route.points));
  return routes;
}

std::vector<TracedRoute> Simulation::traced_routes(size_t most) const {
  return parts_->crowd != nullptr ? parts_->crowd->traced_routes(most) : std::vector<TracedRoute>();
}

double Simulation::time_step() const {
  return parts_->scenario->time_step;
}

uint32_t Simulation::step_limit() const {
  return parts_->runner->step_limit();
}

std::string Simulation::plan_wkt() const {
  return parts_->crowd != nullptr ? parts_->crowd->plan_wkt() : description().plan_wkt;
}

RunDescription Simulation::description() const {
  return parts_->runner->description();
}

const std::vector<std::string>& Simulation::warnings() const {
  return parts_->runner->warnings();
}

const std::string& Simulation::backend() const {
  return parts_->runner->backend_name();
}

const std::string& Simulation::backend_reason() const {
  return parts_->runner->backend_reason();
}

std::string Simulation::hardware() const {
  return parts_->runner->hardware();
}

size_t Simulation::memory() const {
  return parts_->runner->memory();
}

void Simulation::start_stopwatch() {
  parts_->runner->start_stopwatch();
}

double Simulation::stopwatch() const {
  return parts_->runner->stopwatch();
}

void Simulation::time_passes() {
  parts_->runner->time_passes();
}

std::vector<PassTime> Simulation::pass_times() const {
  return parts_->runner->pass_times();
}

}  // namespace vrimmel
