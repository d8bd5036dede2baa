#pragma once

#include <chrono>

#include "vrimmel/simulation.hpp"

namespace vrimmel::cli {

/// One line on standard error, drawn only if that is a terminal and wiped at the end.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show_run(const Tally& tally, std::uint32_t step_limit);
  void show_frames(std::uint64_t done, std::uint64_t frames);
  /// Without a terminal, as under mpirun, prints a line for every 10% of the runs.
  void show_runs(std::size_t done, std::size_t runs);
  /// Erases the bar, so that a message can be printed.
  void wipe() const;

 private:
  using Clock = std::chrono::steady_clock;

  double elapsed() const;
  void draw(double share, std::string_view text);

  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
  std::size_t tenths_shown_ = 0;
};

}  // namespace vrimmel::cli
