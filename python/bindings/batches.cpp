#include <cmath>

#include "bindings/exclusive.hpp"
#include "bindings/figures.hpp"
#include "bindings/interrupts.hpp"
#include "vrimmel/batch.hpp"

namespace vrimmel::python {
namespace {

using Seeds = std::vector<std::uint64_t>;
using PairsByWorld =
    nb::ndarray<nb::numpy, const double, nb::shape<-1, -1, 2>, nb::c_contig, nb::device::cpu>;

/// By world and by id. The values of an absent agent are NaN.
struct Crowds {
  size_t worlds = 0;
  size_t agents = 0;
  std::vector<double> positions;
  std::vector<double> velocities;
};

/// A batch that Python threads may share.
class SharedBatch {
 public:
  SharedBatch(const Scenario& scenario, const Seeds& seeds, const Hardware& hardware)
      : batch_(scenario, seeds, hardware) {}

  template <class Work>
  auto read(const Work& work) {
    return access_.run([&] { return work(batch_); });
  }
  template <class Work>
  void change(const Work& work) {
    read([&](Batch& batch) {
      crowds_.reset();
      work(batch);
    });
  }

  std::shared_ptr<const Crowds> crowds() {
    return read([&](Batch& /*batch*/) { return crowds_ ? crowds_ : crowds_ = gather(); });
  }

 private:
  std::shared_ptr<const Crowds> gather() {
    const auto all = std::make_shared<Crowds>();
    all->worlds = batch_.size();
    all->agents = batch_.world(0).tally().agents;
    all->positions.assign(2 * all->worlds * all->agents, NAN);
    all->velocities = all->positions;
    for (size_t world = 0; world < all->worlds; ++world) batch_.world(world).begin_snapshot();
    Snapshot crowd;
    for (size_t world = 0; world < all->worlds; ++world) {
      batch_.world(world).finish_snapshot(crowd);
      for (size_t i = 0; i < crowd.ids.size(); ++i) {
        const size_t at = 2 * (world * all->agents + crowd.ids[i] - 1);
        all->positions[at] = crowd.positions[i].x;
        all->positions[at + 1] = crowd.positions[i].y;
        all->velocities[at] = crowd.velocities[i].x;
        all->velocities[at + 1] = crowd.velocities[i].y;
      }
    }
    return all;
  }

  Batch batch_;
  std::shared_ptr<const Crowds> crowds_;
  Exclusive access_;
};

/// A getter of Simulation, for each world.
template <auto Method>
auto of_each_world(SharedBatch& shared) {
  return shared.read([](const Batch& batch) {
    std::vector<std::decay_t<decltype((batch.world(0).*Method)())>> values;
    values.reserve(batch.size());
    for (size_t i = 0; i < batch.size(); ++i) values.push_back((batch.world(i).*Method)());
    return values;
  });
}

void step_batch(SharedBatch& shared, std::optional<std::uint32_t> steps) {
  constexpr std::uint32_t kStepsAtOnce = 10;
  shared.change([&](Batch& batch) {
    InterruptCheck heed;
    if (!steps) return batch.run([&](size_t /*running*/) { heed(); });
    for (std::uint32_t left = *steps; left > 0; left -= std::min(left, kStepsAtOnce)) {
      heed();
      batch.step(std::min(left, kStepsAtOnce));
    }
  });
}

std::pair<PairsByWorld, PairsByWorld> crowds_of(SharedBatch& shared) {
  const std::shared_ptr<const Crowds> all = shared.crowds();
  const nb::capsule owner = owner_of(all);
  return {PairsByWorld(all->positions.data(), {all->worlds, all->agents, 2}, owner),
          PairsByWorld(all->velocities.data(), {all->worlds, all->agents, 2}, owner)};
}

auto figures_in_world(SharedBatch& shared, size_t world) {
  return figure_rows(shared.read([&](const Batch& batch) { return batch.world(world).survey(); }));
}

}  // namespace

void bind_batches(nb::module_& module) {
  const auto start = [](SharedBatch* batch, const Scenario& scenario, const Seeds& seeds,
                        BackendKind backend, int threads, std::optional<int> device, bool measure) {
    without_gil([&] {
      Scenario measured = scenario;
      if (measure && !measured.measuring) measured.measuring.emplace();
      new (batch)
          SharedBatch(measured, seeds, {.backend = backend, .threads = threads, .device = device});
    });
  };
  const auto reset = [](SharedBatch& shared, const std::vector<size_t>& worlds,
                        const Seeds& seeds) {
    shared.change([&](Batch& batch) { batch.reset(worlds, seeds); });
  };
  const auto seeds = [](SharedBatch& shared) {
    return shared.read([](const Batch& batch) { return batch.seeds(); });
  };
  const auto warnings = [](SharedBatch& shared) {
    std::vector<nb::str> all;
    for (const auto& of_world : of_each_world<&Simulation::warnings>(shared))
      std::ranges::move(texts_of(of_world), std::back_inserter(all));
    return all;
  };
  nb::class_<SharedBatch>(module, "Batch")
      .def("__init__", start, "scenario"_a, "seeds"_a, "backend"_a, "threads"_a, "device"_a.none(),
           "measure"_a)
      .def("step", step_batch, "steps"_a.none())
      .def("reset", reset, "worlds"_a, "seeds"_a)
      .def("seeds", seeds)
      .def("crowds", crowds_of)
      .def("figures", figures_in_world, "world"_a)
      .def("tallies", of_each_world<&Simulation::tally>)
      .def("state_hashes", of_each_world<&Simulation::state_hash>)
      .def("backends", of_each_world<&Simulation::backend>)
      .def("warnings", warnings);
}

}  // namespace vrimmel::python
