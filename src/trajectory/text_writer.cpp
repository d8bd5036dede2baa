// The text format of the Juelich data archive, with the plan in a file of WKT beside it.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <optional>

#include "core/random.hpp"
#include "files/output_file.hpp"
#include "trajectory/formats.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {
namespace {

namespace fs = std::filesystem;

/// The header line by which a trajectory knows its plan.
std::string plan_line(std::string_view plan_file_text) {
  uint64_t hash = 0;
  for (const unsigned char byte : plan_file_text) hash = hash_with(hash, byte);
  return fmt::format("# plan checksum: {:016x}\n", hash);
}

std::string beginning_of(const fs::path& file, size_t most) {
  std::error_code error;
  const size_t size = fs::file_size(file, error);
  std::string text(error ? 0 : std::min(size, most), '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text));
  return text;
}

/// NAME.wkt, unless that is a file of the user's own rather than the plan of the trajectory which
/// is being replaced; then NAME.plan.wkt, and so on.
fs::path plan_file_for(const fs::path& trajectory, const std::string& plan_text) {
  constexpr size_t kHeaderSize = 1024;
  const std::string old_header = beginning_of(trajectory, kHeaderSize);
  for (fs::path file = fs::path(trajectory).replace_extension(".wkt");;
       file.replace_extension(".plan.wkt")) {
    if (!fs::exists(file)) return file;
    const std::string text = beginning_of(file, std::string::npos);
    if (text == plan_text || old_header.find(plan_line(text)) != std::string::npos) return file;
  }
}

class TextWriter final : public TrajectoryWriter {
 public:
  TextWriter(const fs::path& file, double frames_per_second, const std::string& plan_text)
      : file_(file), frames_per_second_(frames_per_second) {
    const fs::path plan_file = plan_file_for(file, plan_text);
    // A file that is right already is left alone: it may be the scenario's own plan.
    if (beginning_of(plan_file, std::string::npos) != plan_text) {
      plan_file_.emplace(plan_file).write(plan_text);
    }
    // Readers take the unit from the last line that seems to name one, so the columns come last.
    file_.write(fmt::format(
        "# vrimmel {} trajectory, format {}\n{}# framerate: {} fps\n# id frame x/m y/m z/m\n",
        version(), kTextTrajectoryFormat, plan_line(plan_text), frames_per_second));
  }

  double frames_per_second() const override { return frames_per_second_; }

  void write(const Snapshot& frame) override {
    constexpr size_t kFlushAt = size_t{1} << 20U;
    for (size_t i = 0; i < frame.ids.size(); ++i) {
      fmt::format_to(fmt::appender(pending_), FMT_COMPILE("{} {} "), frame.ids[i], frames_);
      append_metres(frame.positions[i].x);
      append_metres(frame.positions[i].y);
      pending_.append(std::string_view("0\n"));
      if (pending_.size() >= kFlushAt) flush();
    }
    ++frames_;
  }

  void finish() override {
    flush();
    if (plan_file_) plan_file_->commit();
    file_.commit();
  }

 private:
  /// To 0.1 mm, as integers: several times faster than formatting a double.
  void append_metres(double metres) {
    const int64_t ticks = std::llround(metres * 1e4);
    if (ticks < 0) pending_.push_back('-');
    fmt::format_to(fmt::appender(pending_), FMT_COMPILE("{}.{:04} "), std::abs(ticks) / 10000,
                   std::abs(ticks) % 10000);
  }

  void flush() {
    file_.write({pending_.data(), pending_.size()});
    pending_.clear();
  }

  OutputFile file_;
  std::optional<OutputFile> plan_file_;
  double frames_per_second_;
  uint64_t frames_ = 0;
  fmt::memory_buffer pending_;
};

}  // namespace

std::unique_ptr<TrajectoryWriter> create_text_trajectory(const fs::path& file,
                                                         double frames_per_second,
                                                         const std::string& plan_wkt) {
  return std::make_unique<TextWriter>(file, frames_per_second, plan_wkt + '\n');
}

}  // namespace vrimmel
