#include "selftest/between_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "passes/probe.hpp"
#include "selftest/first_difference.hpp"
#include "vrimmel/batch.hpp"

namespace vrimmel {
namespace {

template <class T>
void append_words(std::vector<uint32_t>& words, std::span<const T> values) {
  const size_t size = words.size();
  words.resize(size + values.size_bytes() / sizeof(uint32_t));
  std::memcpy(words.data() + size, values.data(), values.size_bytes());
}

class Observer {
 public:
  explicit Observer(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {
    const std::vector<Agent> present = engine_->backend().save().agents;
    constexpr size_t kMostChosen = 6;
    for (size_t i = 0; i < present.size(); i += present.size() / kMostChosen + 1) {
      chosen_.push_back(static_cast<uint32_t>(present[i].params.id));
      places_.push_back(engine_->plan().position_of(present[i].body.position));
    }
  }

  /// The steps come between sending and receiving, as they do when a trajectory is written.
  void copy_frame() {
    engine_->backend().send_frame();
    take_steps();
    std::vector<uint32_t> frame;
    append_words(frame, engine_->backend().receive_frame());
    observe("frame", std::move(frame));
  }

  void inspect() {
    std::vector<uint32_t> words;
    for (const uint32_t id : chosen_) {
      const Probe probe = engine_->backend().probe(AgentId{id});
      words.insert(words.end(), {probe.found, probe.state});
      append_words(words, std::span(&probe.preferred, 1));
      append_words(words, std::span(&probe.constraints, 1));
      append_words<AgentId>(words, probe.neighbours);
    }
    take_steps();
    observe("inspect", std::move(words));
  }

  void set_preferred_velocities() {
    const Direction velocity{0.7, -0.4};
    engine_->editor().set_velocity_overrides(chosen_, std::span(&velocity, 1));
    take_steps();
    observe("set_preferred_velocities");
  }

  void add_agents() {
    engine_->editor().add({places_, {Direction{-1.0, 0.5}}});
    engine_->settle();
    take_steps();
    observe("add_agents");
  }

  void remove_agents() {
    const uint32_t newest = engine_->agent_count();
    engine_->editor().remove(std::span(&newest, 1));
    engine_->settle();
    take_steps();
    observe("remove_agents");
  }

  void control_agents() {
    std::vector<uint32_t> ids;
    for (const bool is_visible : {true, false}) {
      engine_->editor().add(
          {.positions = {places_.back()}, .controlled = true, .visible = is_visible});
      ids.push_back(engine_->agent_count());
    }
    const Direction velocity{-0.5, 0.3};
    engine_->editor().set_velocity_overrides(ids, std::span(&velocity, 1));
    engine_->settle();
    take_steps();
    observe("set_velocities");
  }

  void join_group() {
    engine_->editor().add(
        {.positions = {places_.front()}, .group = engine_->baked().groups.front().name});
    engine_->settle();
    take_steps();
    observe("add_agents to a group");
  }

  /// The steps include a round of planning.
  void add_obstacles() {
    for (const auto [x, y] : places_) {
      engine_->editor().add_obstacle({fmt::format("POLYGON (({0} {1}, {2} {1}, {2} {3}, {0} {1}))",
                                                  x + 0.3, y - 0.6, x + 1.1, y + 0.6)});
    }
    engine_->settle();
    for (uint32_t step = 0; step < engine_->settings().obstacles.planning_steps; ++step)
      engine_->step();
    engine_->editor().move_obstacle(1, Direction{-0.5, 0.0});
    take_steps();
    observe("add_obstacle");
  }

  void move_to(const Scenario& scenario, const Hardware& hardware, const char* action) {
    auto resumed = std::make_unique<Engine>(scenario, hardware);
    const bool fits = resumed->restore(engine_->save());
    if (!fits) throw std::logic_error("a checkpoint does not fit the scene that it was saved in");
    engine_ = std::move(resumed);
    take_steps();
    observe(action);
  }

  void exchange_arrays(const Scenario& scenario, const Hardware& hardware, size_t worlds) {
    constexpr std::array<uint64_t, 2> kSeeds{1, 2};
    Batch batch(scenario, std::span(kSeeds).first(worlds), hardware);
    const std::array velocities{0.5F, 0.25F, -0.75F, 0.0F};
    batch.set_preferred_velocities(std::span(chosen_).first(1), {velocities.data(), 2 * worlds});
    batch.step();
    std::vector<uint32_t> words;
    append_words(words, std::span(batch.states_on_host().get(), 4 * batch.size() * batch.agents()));
    observe("the arrays of a batch", std::move(words));
  }

  std::vector<ActionResult> observations() && { return std::move(observations_); }

 private:
  /// Whatever comes next meets a GPU that has begun the next step.
  void take_steps() {
    for (int step = 0; step < 2; ++step) engine_->step();
    engine_->backend().look_ahead();
  }

  void observe(const char* action, std::vector<uint32_t> answer = {}) {
    Backend& backend = engine_->backend();
    std::ranges::copy(backend.read_state_words(), std::back_inserter(answer));
    observations_.push_back(
        {action, backend.counters().step, dump_state(backend, Pass::enter), std::move(answer)});
  }

  std::unique_ptr<Engine> engine_;
  std::vector<uint32_t> chosen_;  ///< A few ids, spread over the groups.
  std::vector<Position> places_;  ///< Those agents' initial positions.
  std::vector<ActionResult> observations_;
};

}  // namespace

std::vector<ActionResult> observe_between_steps(std::unique_ptr<Engine> engine,
                                                const Scenario& scenario, const Hardware& hardware,
                                                const Hardware& other) {
  Observer observer(std::move(engine));
  observer.copy_frame();
  observer.inspect();
  observer.set_preferred_velocities();
  observer.add_agents();
  observer.remove_agents();
  observer.control_agents();
  observer.join_group();
  observer.add_obstacles();
  observer.move_to(scenario, other, "save");
  observer.move_to(scenario, hardware, "resume");
  observer.copy_frame();
  for (const size_t worlds : {1, 2}) observer.exchange_arrays(scenario, hardware, worlds);
  return std::move(observer).observations();
}

std::optional<Difference> first_difference(const std::vector<ActionResult>& expected,
                                           const std::vector<ActionResult>& found) {
  for (size_t i = 0; i < expected.size(); ++i) {
    std::optional<Difference> difference = first_difference(expected[i].state, found[i].state);
    const std::vector<uint32_t>& ours = expected[i].answer;
    const std::vector<uint32_t>& theirs = found[i].answer;
    if (!difference && ours != theirs) {
      const size_t at = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
      const auto word = [at](const std::vector<uint32_t>& words) {
        return at < words.size() ? fmt::format("0x{:08x}", words[at]) : "nothing";
      };
      difference = {0, "", 0, fmt::format("word {}", at), word(ours), word(theirs)};
    }
    if (!difference) continue;
    difference->step = expected[i].step;
    difference->pass = expected[i].action;
    return difference;
  }
  return std::nullopt;
}

}  // namespace vrimmel
