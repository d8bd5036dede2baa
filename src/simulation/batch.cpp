#include "vrimmel/batch.hpp"

#include <fmt/format.h>

#include <set>

#include "simulation/lockstep.hpp"
#include "simulation/memory_check.hpp"

namespace vrimmel {

struct Batch::Parts {
  Parts(Scenario given, std::span<const uint64_t> first_seeds, BackendChoice choice)
      : scenario(std::move(given)),
        seeds(first_seeds.begin(), first_seeds.end()),
        // A reset sets up the new worlds while the old ones still exist.
        lockstep(std::move(choice), 2 * seeds.size()),
        worlds(set_up(seeds)) {}

  std::vector<Simulation> set_up(std::span<const uint64_t> wanted) const {
    const auto threads =
        static_cast<int>(std::max<size_t>(lockstep.workers().threads() / seeds.size(), 1));
    std::vector<std::optional<Simulation>> made(wanted.size());
    const auto make = [&](size_t begin, size_t end) {
      Scenario seeded = scenario;
      for (size_t i = begin; i < end; ++i) {
        seeded.seed = wanted[i];
        made[i] = lockstep.set_up(seeded, threads);
      }
    };
    if (made.empty()) return {};
    // The first world shows whether the others will fit.
    make(0, 1);
    const size_t others = made.size() - 1;
    if (const std::optional<Simulation>& first = made.front(); first && !lockstep.is_on_gpu())
      require_host_memory(made.size() * people_in(scenario), others * first->memory());
    lockstep.workers().for_ranges(others, 1,
                                  [&](size_t begin, size_t end) { make(begin + 1, end + 1); });
    std::vector<Simulation> all;
    for (std::optional<Simulation>& one : made) {
      if (one) all.push_back(std::move(*one));
    }
    return all;
  }

  size_t checked(size_t index) const {
    if (index < worlds.size()) return index;
    throw InputError(fmt::format("there is no world {}. They are numbered from 0 to {}", index,
                                 worlds.size() - 1));
  }

  Scenario scenario;
  std::vector<uint64_t> seeds;
  Lockstep lockstep;
  std::vector<Simulation> worlds;
};

Batch::Batch(const Scenario& scenario, std::span<const uint64_t> seeds, const Hardware& hardware) {
  if (seeds.empty()) throw InputError("a batch has no seeds. Give one for each world");
  try {
    parts_ = std::make_unique<Parts>(
        scenario, seeds,
        choose_backend(hardware, people_together(people_in(scenario), seeds.size())));
  } catch (const MemoryError& error) {
    if (!error.is_on_gpu() || !is_backend_automatic(hardware)) throw;
    parts_ = std::make_unique<Parts>(scenario, seeds, for_lack_of_gpu_memory(hardware));
  }
}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

size_t Batch::size() const {
  return parts_->worlds.size();
}

Simulation& Batch::world(size_t index) {
  return parts_->worlds[parts_->checked(index)];
}

const Simulation& Batch::world(size_t index) const {
  return parts_->worlds[parts_->checked(index)];
}

const std::vector<uint64_t>& Batch::seeds() const {
  return parts_->seeds;
}

void Batch::step(uint32_t steps) {
  std::vector<Lockstep::Turn> turns;
  turns.reserve(size());
  for (Simulation& one : parts_->worlds) turns.push_back({&one, steps});
  parts_->lockstep.step(turns, WhenFinished::go_on);
}

void Batch::run(const std::function<void(size_t)>& on_progress) {
  std::vector<Simulation*> running;
  running.reserve(size());
  for (Simulation& one : parts_->worlds) running.push_back(&one);
  while (!running.empty()) {
    parts_->lockstep.advance(running);
    if (on_progress) on_progress(running.size());
  }
}

void Batch::reset(std::span<const size_t> worlds, std::span<const uint64_t> seeds) {
  if (seeds.size() != worlds.size()) {
    throw InputError(fmt::format("there are {} seeds for {} worlds. Give one for each",
                                 seeds.size(), worlds.size()));
  }
  std::set<size_t> named;
  for (const size_t index : worlds) {
    if (!named.insert(parts_->checked(index)).second)
      throw InputError(fmt::format("world {} is named twice. Name each once", index));
  }
  std::vector<Simulation> fresh = parts_->set_up(seeds);
  for (size_t i = 0; i < worlds.size(); ++i) {
    parts_->worlds[worlds[i]] = std::move(fresh[i]);
    parts_->seeds[worlds[i]] = seeds[i];
  }
}

}  // namespace vrimmel
