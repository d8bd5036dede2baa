#include "study/runner.hpp"

#include "study/stored.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel {

Runner::Runner(const Design& design, const Hardware& hardware, int runs_at_once)
    : design_(design), hardware_(hardware) {
  if (hardware.backend != BackendKind::cpu && runs_at_once > 1)
    pool_.emplace(hardware, runs_at_once, is_cancelled_);
}

void Runner::start(size_t run, int threads) {
  threads_.try_emplace(run, [this, run, threads] { perform(run, threads); });
}

Simulation Runner::simulate(size_t run, int threads) {
  const auto set_up = [&] {
    Scenario scenario = design_.variant_of(run).scenario;
    scenario.seed = design_.seed_of(run);
    Hardware hardware = hardware_;
    hardware.threads = threads;
    return pool_ ? pool_->set_up(scenario, threads) : Simulation(scenario, hardware);
  };
  Simulation simulation = set_up();
  if (pool_) {
    pool_->run_to_end(simulation);
  } else {
    vrimmel::run(simulation, nullptr, [&](const Tally&) {
      if (is_cancelled_) throw std::runtime_error("the run was cancelled");
    });
  }
  return simulation;
}

void Runner::perform(size_t run, int threads) {
  Ending ending{{run}};
  try {
    ending.result.bytes = encode_run(
        record_of(simulate(run, threads), design_.variant_of(run), design_.seed_of(run)));
  } catch (const InputError& error) {
    ending.result = {run, true, error.what()};
  } catch (...) {
    ending.error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  endings_.push_back(std::move(ending));
  has_ending_.notify_one();
}

std::optional<RunResult> Runner::wait(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  if (!has_ending_.wait_for(lock, longest, [&] { return !endings_.empty(); })) return std::nullopt;
  Ending ending = std::move(endings_.front());
  endings_.pop_front();
  lock.unlock();
  threads_.erase(ending.result.run);
  if (ending.error) std::rethrow_exception(ending.error);
  return std::move(ending.result);
}

}  // namespace vrimmel
