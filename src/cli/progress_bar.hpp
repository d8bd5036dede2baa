#pragma once

#include <chrono>

#include "vrimmel/simulation.hpp"

namespace vrimmel::cli {

/// One line on standard error, drawn only if that is a terminal and wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(std::uint32_t step_limit);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Tally& tally);

 private:
  using Clock = std::chrono::steady_clock;

  std::uint32_t step_limit_;
  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
};

}  // namespace vrimmel::cli
