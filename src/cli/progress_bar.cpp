#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

namespace vrimmel::cli {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(std::uint32_t step_limit)
    : step_limit_(std::max(step_limit, 1U)), on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::fputs(kWipeLine, stderr);
}

void ProgressBar::show(const Tally& tally) {
  const Clock::time_point now = Clock::now();
  if (!on_terminal_ || now - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = now;

  // The run ends at the time limit or when all have arrived, whichever comes first.
  const double share = std::max(static_cast<double>(tally.steps) / step_limit_,
                                static_cast<double>(tally.arrived) / tally.agents);
  constexpr size_t kWidth = 20;
  const std::string bar(static_cast<size_t>(share * kWidth), '#');
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const std::string line = fmt::format(
      "[{:-<{}}] {:.1f} s, {} of {} arrived, {:.1f}x real time", bar, kWidth, tally.time,
      tally.arrived, tally.arrived + tally.remaining, tally.time / std::max(elapsed, 1e-9));
  // A line that wraps could not be wiped.
  fmt::print(stderr, "{}{}", kWipeLine, line.substr(0, terminal_width() - 1));
}

}  // namespace vrimmel::cli
