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

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  wipe();
}

void ProgressBar::wipe() const {
  if (on_terminal_) std::fputs(kWipeLine, stderr);
}

void ProgressBar::show_run(const Tally& tally, std::uint32_t step_limit) {
  // The run ends at the time limit or when all have arrived, whichever comes first.
  draw(std::max(static_cast<double>(tally.steps) / std::max(step_limit, 1U),
                static_cast<double>(tally.arrived) / tally.agents),
       fmt::format("{:.1f} s, {} of {} arrived, {:.1f}x real time", tally.time, tally.arrived,
                   tally.arrived + tally.remaining, tally.time / elapsed()));
}

void ProgressBar::show_frames(std::uint64_t done, std::uint64_t frames) {
  const double share = static_cast<double>(done) / static_cast<double>(frames);
  draw(share, fmt::format("frame {} of {}, {:.0f} s to go", done, frames,
                          elapsed() * (1.0 / share - 1.0)));
}

void ProgressBar::show_runs(size_t done, size_t runs) {
  if (done == 0) return;
  const std::string text = fmt::format("{} of {} runs done", done, runs);
  if (on_terminal_) {
    draw(static_cast<double>(done) / static_cast<double>(runs), text);
  } else if (const size_t tenths = 10 * done / runs; tenths > tenths_shown_) {
    tenths_shown_ = tenths;
    fmt::print(stderr, "{}\n", text);
  }
}

double ProgressBar::elapsed() const {
  return std::max(std::chrono::duration<double>(Clock::now() - started_).count(), 1e-9);
}

void ProgressBar::draw(double share, std::string_view text) {
  const Clock::time_point now = Clock::now();
  if (!on_terminal_ || now - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = now;
  constexpr size_t kWidth = 20;
  const std::string bar(static_cast<size_t>(share * kWidth), '#');
  const std::string line = fmt::format("[{:-<{}}] {}", bar, kWidth, text);
  // A line that wraps could not be wiped.
  fmt::print(stderr, "{}{}", kWipeLine, line.substr(0, terminal_width() - 1));
}

}  // namespace vrimmel::cli
