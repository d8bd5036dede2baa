// A backend over an executor: loads a scene, runs its schedule, and carries state to and from the
// host.
#pragma once

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "passes/exchange.hpp"
#include "passes/frame.hpp"
#include "step/agent_transfer.hpp"
#include "step/schedule.hpp"

namespace vrimmel {

template <class Executor>
class Stepper final : public Backend, Schedule<Executor> {
  using Base = Schedule<Executor>;
  using Base::ahead_, Base::drop_look_ahead, Base::late_routes_;
  using Base::are_slots_noted_, Base::notes_slots_;
  using Base::bound, Base::due_by, Base::grid_for;
  using Base::due_steps_, Base::known_gone_, Base::steps_launched_, Base::without_entry_;
  using Base::entrants_due_, Base::known_entered_;
  using Base::executor_, Base::extent_, Base::search_, Base::world_;

 public:
  template <class... Arguments>
  explicit Stepper(const Arguments&... arguments) : Base(arguments...) {}
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only the first call to CUDA could throw there.
  ~Stepper() override { executor_.abandon_work(); }

  std::string description() const override { return executor_.description(); }

  size_t bytes_needed(const Scene& scene, size_t people) const override {
    DryRun<Executor::kIsGpu> nowhere;
    Storage<DryRun<Executor::kIsGpu>> storage;
    World world{};
    storage.load(nowhere, scene, people, grid_for(people, scene.extent, scene.settings), world);
    return storage.bytes;
  }
  size_t bytes_held() const override { return storage_.bytes; }
  std::optional<size_t> bytes_free() const override { return executor_.bytes_free(); }

  void load(const Scene& scene, CellSearch search) override {
    search_ = search;
    const size_t people = scene.agents.size() + scene.entrants.size();
    set_up(scene, {people, people});
    upload_agents(executor_, scene.agents, world_.agents);
    Counters start{};
    start.slots = size_of(scene.agents);
    executor_.upload(std::span<const Counters>(&start, 1), world_.counter_cell);
  }

  void run(Pass pass, WhenFinished then) override {
    queue(pass, then);
    executor_.submit();
  }

  void step(WhenFinished then) override {
    for (size_t pass = 0; pass < kPassNames.size(); ++pass) queue(static_cast<Pass>(pass), then);
    executor_.submit();
  }

  void look_ahead() override {
    if constexpr (Executor::kIsGpu) {
      if (executor_.is_timing()) return;
      this->begin_look_ahead();
      executor_.submit();
    }
  }

  Counters counters() override {
    Counters counters = executor_.read_counters(world_);
    if (counters.logged_crossings + counters.logged_passings > 0) fetch_logs(counters);
    // The host uses these values only to shrink later launches.
    known_gone_ = without_entry_ + counters.first_waiting -
                  std::min(without_entry_ + counters.first_waiting, counters.slots);
    known_entered_ = counters.first_waiting;
    return counters;
  }

  void read_agents(const std::function<void(const Agent&)>& visit) override {
    download_agents(executor_, world_.agents, counters().slots, visit);
  }

  void send_frame() override {
    if (world_.frame.size() == 0)
      world_.frame = storage_.allocate(executor_, storage_.arrays.frame, storage_.sizes.people + 1);
    executor_.zero(words_of(world_.frame));
    executor_.template for_each<FillFrame>(world_, bound() + 1);
    executor_.send(world_.frame);
  }
  std::span<const FrameEntry> receive_frame() override {
    return executor_.receive(world_.frame).first(ids_used() + 1);
  }

  void read_arrays(HostArrays& copies, const ArrayFilter& is_wanted) override {
    for_each_array(
        storage_.sizes,
        [&](const ArraySpec& spec, auto& copy, auto view) {
          if (!is_wanted(spec, &copy)) return;
          const bool has_rows =
              spec.index == ArrayIndex::id && view.size() == storage_.sizes.people;
          copy = this->copy_of(has_rows ? view.first(ids_used()) : view);
        },
        copies, world_);
  }

  MeasuredFrames read_measurements() override {
    const auto is_measurement = [](const ArraySpec& spec, const void*) {
      return std::string_view(spec.name).starts_with("measurements.");
    };
    const Counters kept = counters();
    const size_t kept_crossings = counted_.size();
    const size_t kept_passings = passings_.size();
    HostArrays before;
    read_arrays(before, [&](const ArraySpec& spec, const void* copy) {
      return spec.is_persistent() && is_measurement(spec, copy);
    });
    run(Pass::measure, WhenFinished::stop);
    const uint32_t frames = counters().frames;
    HostArrays after;
    read_arrays(after, is_measurement);
    after.measurements.counted = counted_;
    after.measurements.passings = passings_;
    after.measurements.passages.cell_shift = world_.measurements.passages.cell_shift;

    // An edit may yet change that frame, so the run must not keep it.
    upload_persistent(before, is_measurement);
    executor_.upload(std::span(&kept, 1), world_.counter_cell);
    counted_.resize(kept_crossings);
    passings_.resize(kept_passings);
    return {std::move(after.measurements), frames};
  }

  RunState save() override {
    RunState state{counters(), {}, {}, {}};
    read_agents([&](const Agent& agent) {
      if (agent.nav.status != Status::left) state.agents.push_back(agent);
    });
    std::ranges::sort(state.agents, {}, [](const Agent& agent) { return agent.params.id; });
    state.counters.slots = static_cast<uint32_t>(state.agents.size());
    read_arrays(state.arrays,
                [](const ArraySpec& spec, const void*) { return spec.is_persistent(); });
    for_each_array(
        {}, [](const ArraySpec&, auto& values) { drop_trailing_zeros(values); }, state.arrays);
    std::ranges::sort(counted_, {}, [](const measuring::CountedCrossing& one) {
      return std::tuple(one.time, one.line, one.is_from_left);
    });
    std::ranges::sort(passings_, {}, [](const measuring::Passing& one) {
      return std::pair(one.frame, one.person);
    });
    state.crossings = counted_;
    state.passings = passings_;
    return state;
  }

  bool can_restore(const RunState& state) const override {
    bool fits = true;
    for_each_array(
        {},
        [&](const ArraySpec&, const auto& values, const auto& view) {
          const void* address = &view;
          const bool grows = address == &world_.measurements.occupancies && view.size() > 0;
          fits = fits && (grows || values.size() <= view.size());
        },
        state.arrays, world_);
    return fits && state.counters.slots == state.agents.size() &&
           state.agents.size() <= without_entry_ + due_by(state.counters.step) &&
           state.counters.first_waiting <= due_by(state.counters.step);
  }

  void restore(const RunState& state) override {
    drop_look_ahead();
    upload_agents(executor_, state.agents, world_.agents);
    are_slots_noted_ = false;
    executor_.upload(std::span(&state.counters, 1), world_.counter_cell);
    reserve_occupancies(std::max(state.counters.frames * world_.measurements.areas.polygons.size(),
                                 state.arrays.measurements.occupancies.size()));
    upload_persistent(state.arrays, [](const ArraySpec&, const void*) { return true; });
    counted_ = state.crossings;
    passings_ = state.passings;
    executor_.zero(words_of(world_.entry_claims));
    count_from(state.counters.step);
    count_gatherings();
  }

  void reload(const Scene& scene, IdCount ids, const RunState& state) override {
    set_up(scene, ids);
    restore(state);
  }

  bool update_settings(const StepSettings& settings) override {
    drop_look_ahead();
    if (!storage_.take_settings(settings)) return false;
    world_.settings = settings;
    return true;
  }

  void update_routing(const Scene& scene) override {
    storage_.load_arrays(executor_, scene, world_, [](Lifetime kind) {
      return kind == Lifetime::goal || kind == Lifetime::route;
    });
    count_gatherings();
  }

  void update_obstacles(const Scene& scene) override {
    drop_look_ahead();
    storage_.load_arrays(executor_, scene, world_,
                         [](Lifetime kind) { return kind == Lifetime::obstacle; });
    world_.settings.obstacles = scene.settings.obstacles;
    this->decide_on_sleep();
  }

  void add_agents(const AddedAgents& added) override {
    drop_look_ahead();
    Counters now = counters();
    AgentViews spare;
    for_each_column([&](const char*, auto& view, auto all) { view = all.from(now.slots); }, spare,
                    world_.agents);
    upload_agents(executor_, added.agents, spare);
    for_each_array(
        {},
        [&](const ArraySpec& spec, const auto& rows, auto& buffer) {
          if (!rows.empty())
            executor_.upload(
                std::span(rows),
                buffer.view().from(spec.index == ArrayIndex::id ? ids_used() : added.first_stage));
        },
        added.rows, storage_.arrays);
    if (are_slots_noted_) {
      std::vector<Slot> slots(added.agents.size());
      std::iota(slots.begin(), slots.end(), now.slots);
      executor_.upload(std::span<const Slot>(slots), world_.slots_by_id.from(ids_used()));
    }
    now.slots += size_of(added.agents);
    without_entry_ += size_of(added.agents);
    executor_.upload(std::span<const Counters>(&now, 1), world_.counter_cell);
  }

  void find_agents(std::span<FoundAgent> agents) override {
    require_noted_slots();
    run_on<FindAgents>(std::span<const FoundAgent>(agents), storage_.arrays.found_agents,
                       world_.found_agents);
    executor_.download(View<const FoundAgent>(storage_.arrays.found_agents.view()), agents);
  }

  void edit_agents(std::span<const AgentEdit> edits) override {
    drop_look_ahead();
    require_noted_slots();
    run_on<EditAgents>(edits, storage_.arrays.agent_edits, world_.agent_edits);
  }

  void edit_overrides(std::span<const OverrideEdit> edits) override {
    run_on<EditOverrides>(edits, storage_.arrays.override_edits, world_.override_edits);
  }

  void exchange(ExchangePass pass, const Exchange& views) override {
    world_.exchange = views;
    const auto actions = static_cast<uint32_t>(views.actions.size());
    if (pass == ExchangePass::find_top_action)
      return executor_.template for_each<FindTopAction>(world_, actions);
    if (pass == ExchangePass::take_actions)
      return executor_.template for_each<TakeActions>(world_, actions);
    executor_.template for_each<ClearStates>(world_, views.states.size());
    executor_.template for_each<WriteStates>(world_, bound());
  }

  void reopen() override {
    Counters now = counters();
    now.finished = 0;
    executor_.upload(std::span<const Counters>(&now, 1), world_.counter_cell);
    count_from(now.step);
  }

  Probe probe(AgentId id) override {
    Probe probe{};
    probe.id = id;
    world_.probe = storage_.fill(executor_, storage_.probe, std::vector{probe});
    Counters kept = counters();
    world_.reopens = false;
    const auto is_state = [](const ArraySpec& spec, const void*) {
      return spec.lifetime == Lifetime::state;
    };
    HostArrays before;
    read_arrays(before, is_state);
    with_model(world_.settings.model, [&]<class Model>(Model) {
      for (const Pass pass : {Pass::bin, Pass::neighbours, Pass::walls, Pass::sight}) {
        this->template run_with<Model>(pass);
      }
      executor_.template for_each<SaveNavState>(world_, bound());
      if (world_.settings.journeys.trips)
        executor_.template for_each<RecallWaitState>(world_, bound());
      for (const Pass pass : {Pass::route, Pass::perceive, Pass::steer})
        this->template run_with<Model>(pass);
      std::swap(world_.agents.nav, world_.unsorted.nav);
      reuse_unsorted(world_);
      executor_.template for_each<FillProbe<Model>>(world_, bound());
    });
    upload_persistent(before, is_state);
    kept.slots = counters().slots;
    executor_.upload(std::span<const Counters>(&kept, 1), world_.counter_cell);
    executor_.download(View<const Probe>(world_.probe), std::span(&probe, 1));
    world_.probe = {};
    return probe;
  }

  void collect_route_requests() override {
    executor_.template for_each<ClearRouteRequests>(world_, 1);
    executor_.template for_each<CollectRouteRequests>(world_, bound());
  }

  std::vector<RouteRequest> route_requests() override {
    for (;; collect_route_requests()) {
      std::vector<RouteRequest> requests(counters().route_requests);
      if (requests.size() <= world_.route_requests.size()) {
        executor_.download(View<const RouteRequest>(world_.route_requests), std::span(requests));
        return requests;
      }
      world_.route_requests =
          storage_.allocate(executor_, storage_.arrays.route_requests, 2 * requests.size());
    }
  }

  void update_paths(std::span<const Corner> paths, size_t unchanged) override {
    update_tail(paths, unchanged, storage_.arrays.paths, world_.paths);
  }

  void update_goals(std::span<const Goal> goals, size_t unchanged) override {
    update_tail(goals, unchanged, storage_.arrays.goals, world_.goals);
  }

  void update_routes(std::span<const RouteUpdate> updates) override {
    if (late_routes_.size() > 0) drop_look_ahead();  // Their buffer is about to be used again.
    run_on<ApplyRouteUpdates>(updates, storage_.arrays.route_updates, world_.route_updates);
    if (ahead_ == Base::Ahead::under_way)
      late_routes_ = storage_.arrays.route_updates.view().first(updates.size());
  }

  void plan_detours(const std::function<void(std::span<DetourRequest>)>& answer) override {
    for (;;) {
      executor_.zero(world_.detour_request_count);
      executor_.template for_each<CollectDetourRequests>(world_, bound());
      const uint32_t count = copy_of(world_.detour_request_count).front();
      if (count == 0) return;
      if (count <= world_.detour_requests.size()) {
        std::vector<DetourRequest> requests = copy_of(world_.detour_requests.first(count));
        answer(requests);
        executor_.upload(std::span<const DetourRequest>(requests), world_.detour_requests);
        return executor_.template for_each<ApplyDetours>(world_, count);
      }
      world_.detour_requests =
          storage_.allocate(executor_, storage_.arrays.detour_requests, 2 * size_t{count});
    }
  }

  void update_route_costs(const Scene& scene) override {
    storage_.load_arrays(executor_, scene, world_,
                         [](Lifetime kind) { return kind == Lifetime::route; });
  }

  void close_doors(const std::vector<bool>& closed) override {
    std::vector<DoorState> doors = copy_of(world_.doors);
    for (size_t i = 0; i < doors.size(); ++i) doors[i].is_closed = closed[i] ? 1 : 0;
    executor_.upload(std::span<const DoorState>(doors), world_.doors);
    executor_.zero(words_of(world_.closest));
    executor_.template for_each<ForgetCorners>(world_, world_.aims.size());
  }

  /// If the first timed step was begun ahead, the clock stops at the same point of the next step.
  void start_stopwatch() override {
    is_clock_ahead_ = ahead_ == Base::Ahead::under_way;
    if (is_clock_ahead_) finish_look_ahead();
    executor_.start_stopwatch();
  }
  double stopwatch_seconds() override {
    if (is_clock_ahead_) finish_look_ahead();
    return executor_.stopwatch();
  }
  void time_passes() override {
    drop_look_ahead();
    executor_.start_timing();
  }
  PassSeconds pass_seconds() override { return executor_.seconds(); }

 private:
  void queue(Pass pass, WhenFinished then) {
    world_.reopens = then == WhenFinished::go_on;
    if (const uint32_t stride = world_.settings.measuring.steps_per_frame;
        pass == Pass::measure && stride > 0) {
      const size_t frames =
          std::min(steps_launched_ / stride + 2, world_.settings.measuring.frame_limit);
      reserve_occupancies(frames * world_.measurements.areas.polygons.size());
    }
    executor_.timed(pass, [&] {
      with_model(world_.settings.model,
                 [&]<class Model>(Model) { this->template run_with<Model>(pass); });
    });
  }

  void finish_look_ahead() {
    look_ahead();
    if constexpr (Executor::kIsGpu) executor_.join();
  }

  size_t ids_used() const { return without_entry_ + due_steps_.size(); }

  /// Runs a pass with one item for each of the host's records.
  template <class Work, class Record, class Buffer, class ListView>
  void run_on(std::span<const Record> records, Buffer& buffer, ListView& list) {
    if (records.size() > buffer.view().size())
      storage_.allocate(executor_, buffer, records.size() + records.size() / 2);
    executor_.upload(records, buffer.view());
    list = buffer.view().first(records.size());
    executor_.template for_each<Work>(world_, records.size());
    list = {};
  }

  template <class T, class Buffer, class AnyView>
  void update_tail(std::span<const T> all, size_t unchanged, Buffer& buffer, AnyView& view) {
    if (all.size() > view.size()) {
      view = storage_.allocate(executor_, buffer, all.size() + all.size() / 2);
      unchanged = 0;
    }
    executor_.upload(all.subspan(unchanged), buffer.view().from(unchanged));
  }

  void require_noted_slots() {
    if (world_.slots_by_id.size() == 0) {
      world_.slots_by_id =
          storage_.allocate(executor_, storage_.arrays.slots_by_id, storage_.sizes.slots());
      executor_.zero(world_.slots_by_id);
    }
    notes_slots_ = true;
    if (!are_slots_noted_) this->note_slots();
  }

  void set_up(const Scene& scene, IdCount ids) {
    drop_look_ahead();
    world_ = {};
    notes_slots_ = false;
    world_.settings = scene.settings;
    world_.is_serial = executor_.is_serial();
    extent_ = scene.extent;
    storage_.load(executor_, scene, ids.capacity, grid_for(ids.capacity, extent_, scene.settings),
                  world_);
    without_entry_ = static_cast<uint32_t>(ids.used - scene.entrants.size());
    due_steps_.clear();
    for (const Entrant& entrant : scene.entrants) due_steps_.push_back(entrant.step);
    steps_launched_ = 0;
    entrants_due_ = 0;
    known_entered_ = 0;
    known_gone_ = 0;

    this->decide_on_sleep();
    executor_.prepare(world_);
    if (!world_.settings.lists_neighbours) {
      executor_.template for_each<EmptyNeighbourLists>(world_, EmptyNeighbourLists::count(world_));
    }
  }

  void upload_persistent(const HostArrays& arrays, const ArrayFilter& is_wanted) {
    for_each_array(
        {},
        [&]<class T>(const ArraySpec& spec, const std::vector<T>& values, auto& buffer) {
          if (!spec.is_persistent() || !is_wanted(spec, &values)) return;
          executor_.zero(words_of(buffer.view()));
          executor_.upload(std::span(values), buffer.view());
        },
        arrays, storage_.arrays);
  }

  void count_gatherings() {
    if (world_.gatherings.size() == 0) return;
    executor_.template for_each<ClearGatherings>(world_, world_.gatherings.size());
    executor_.template for_each<CountGatherings>(world_, bound());
  }

  /// A run's length is not known beforehand, so the array doubles whenever it is too short.
  void reserve_occupancies(size_t size) {
    if (size <= world_.measurements.occupancies.size()) return;
    std::vector<measuring::Occupancy> values = copy_of(world_.measurements.occupancies);
    values.resize(2 * size);
    world_.measurements.occupancies =
        storage_.fill(executor_, storage_.arrays.measurements.occupancies, values);
  }

  template <class Record>
  void fetch_log(uint32_t& logged, View<Record> log, std::vector<Record>& all) {
    if (logged > log.size())
      throw std::runtime_error("too many lines are crossed at once. Measure fewer that overlap");
    if (logged > 0) std::ranges::copy(copy_of(log.first(logged)), std::back_inserter(all));
    logged = 0;
  }

  void fetch_logs(Counters& counters) {
    fetch_log(counters.logged_crossings, world_.measurements.counted, counted_);
    fetch_log(counters.logged_passings, world_.measurements.passings, passings_);
    executor_.upload(std::span<const Counters>(&counters, 1), world_.counter_cell);
  }

  void count_from(uint32_t step) {
    steps_launched_ = step;
    entrants_due_ = due_by(step);
    counters();
  }

  template <class T>
  HostArray<T> copy_of(View<T> view) {
    HostArray<T> values(view.size());
    executor_.download(View<const T>(view), std::span(values));
    return values;
  }

  template <class T>
  static void drop_trailing_zeros(std::vector<T>& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    size_t used = bytes.size();
    while (used > 0 && bytes[used - 1] == std::byte{0}) --used;
    values.resize((used + sizeof(T) - 1) / sizeof(T));
  }

  template <class T>
  static View<uint32_t> words_of(View<T> view) {
    return view.template reused_as<uint32_t>();
  }

  Storage<Executor> storage_;
  bool is_clock_ahead_ = false;
  std::vector<measuring::CountedCrossing> counted_;
  std::vector<measuring::Passing> passings_;
};

}  // namespace vrimmel
