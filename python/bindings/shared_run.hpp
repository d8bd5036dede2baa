#pragma once

#include "bindings/exclusive.hpp"
#include "bindings/interrupts.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::python {

/// A simulation that Python threads may share.
class SharedRun {
 public:
  SharedRun(const Scenario& scenario, const Hardware& hardware) : simulation_(scenario, hardware) {}

  /// Calls `work` with the simulation, without the GIL.
  template <class Work>
  auto read(const Work& work) {
    return access_.run([&] { return work(simulation_); });
  }

  template <class Work>
  auto change(const Work& work) {
    return read([&](Simulation& simulation) {
      is_current_ = false;
      return work(simulation);
    });
  }

  /// If `steps` is empty, steps until the run ends.
  Tally step(std::optional<std::uint32_t> steps) {
    return change([&](Simulation& simulation) {
      const OnProgress heed = [check = InterruptCheck()](const Tally&) mutable { check(); };
      if (recording_) return steps ? recording_->advance(*steps, heed) : recording_->run(heed);
      return steps ? advance(simulation, *steps, heed) : run(simulation, nullptr, heed);
    });
  }

  void save(const std::filesystem::path& checkpoint) {
    read([&](Simulation& simulation) {
      if (recording_) recording_->sync();
      simulation.save(checkpoint);
    });
  }

  void write_measures(const std::filesystem::path& folder) {
    read([&](Simulation& simulation) { write_tables(simulation.survey(), folder); });
  }

  void resume(const std::filesystem::path& checkpoint) {
    change([&](Simulation& simulation) {
      if (recording_) throw InputError("a recording cannot leap in time. Resume before it begins");
      simulation.resume(checkpoint);
    });
  }

  void begin_recording(const std::filesystem::path& file, double frames_per_second) {
    read([&](Simulation& simulation) {
      if (recording_) throw InputError("the run is being recorded already. Finish that first");
      recording_.emplace(simulation, file, frames_per_second);
    });
  }

  std::optional<std::filesystem::path> keep_earlier_recording() {
    return read([&](Simulation& /*simulation*/) {
      return recording_ ? recording_->keep_earlier() : std::nullopt;
    });
  }

  void finish_recording() {
    read([&](Simulation& /*simulation*/) {
      if (auto recording = std::exchange(recording_, std::nullopt)) recording->finish();
    });
  }

  /// The current snapshot. It is never overwritten while a caller still holds it.
  std::shared_ptr<const Snapshot> crowd() {
    return read([&](Simulation& simulation) {
      if (is_current_) return crowd_;
      // Double buffering: a Python loop still holds the last step's arrays when it asks again.
      std::swap(crowd_, spare_);
      if (crowd_.use_count() != 1) crowd_ = std::make_shared<Snapshot>();
      simulation.snapshot(*crowd_);
      is_current_ = true;
      return crowd_;
    });
  }

 private:
  Simulation simulation_;
  std::optional<Recording> recording_;
  std::shared_ptr<Snapshot> crowd_;
  std::shared_ptr<Snapshot> spare_;
  bool is_current_ = false;
  Exclusive access_;
};

}  // namespace vrimmel::python
