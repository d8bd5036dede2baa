// The text format of the Juelich data archive, with the plan in a file of WKT beside it.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <utility>

#include "files/output_file.hpp"
#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/plan_file.hpp"
#include "trajectory/walk_rows.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {
namespace {

namespace fs = std::filesystem;

constexpr size_t kCountsWidth = 64;

class TextWriter final : public FileWriter {
 public:
  TextWriter(const fs::path& name, double frames_per_second, const RunDescription& run)
      : FileWriter(name, frames_per_second, run),
        first_frame_(run.first_frame),
        frame_(run.first_frame),
        description_(description_to_json(run)) {
    std::string header =
        fmt::format("# vrimmel {} trajectory, format {}\n", version(), kTextTrajectoryFormat);
    if (!run.plan_wkt.empty()) {
      const std::string checksum = plan_checksum(run.plan_wkt);
      header += fmt::format("# {}{}\n", kPlanChecksumLabel, checksum);
      const PlanBeside plan = plan_file_for(name, checksum);
      if (plan.is_own) header += fmt::format("# {}{}\n", kOwnPlanLabel, plan.extension);
      if (!plan.is_there) plan_file_.emplace(plan.file).write(run.plan_wkt + '\n');
    }
    header += fmt::format("# framerate: {} fps\n# rows: ", frames_per_second);
    row_count_at_ = header.size();
    // PedPy takes the first frame rate and the last unit, so names between the two do no harm.
    file().write(fmt::format("{}{:<{}}\n# {}: {}\n# id frame x/m y/m z/m{}\n", header, "unknown",
                             kCountsWidth, kDescriptionKey, description_,
                             run.levels.empty() ? "" : " floor"));
  }

  void write(const Snapshot& frame) override {
    constexpr size_t kFlushAt = size_t{1} << 20U;
    for (size_t i = 0; i < frame.ids.size(); ++i) {
      fmt::format_to(fmt::appender(pending_), FMT_COMPILE("{} {} "), frame.ids[i], frame_);
      append_metres(frame.positions[i].x);
      append_metres(frame.positions[i].y);
      if (frame.levels.empty()) {
        pending_.append(std::string_view("0\n"));
      } else {
        append_metres(frame.heights[i]);
        fmt::format_to(fmt::appender(pending_), FMT_COMPILE("{}\n"), frame.levels[i]);
      }
      if (pending_.size() >= kFlushAt) flush();
    }
    ++frame_;
    rows_ += frame.ids.size();
  }

  /// The header cannot grow, so a changed description is appended as a comment after the rows.
  void describe(const RunDescription& run) override {
    const std::string before = std::exchange(description_, description_to_json(run));
    if (before == description_) return;
    fmt::format_to(fmt::appender(pending_), "# {}: {}\n", kDescriptionKey, description_);
  }

 private:
  void write_so_far() override {
    flush();
    file().sync();  // The header must never count rows that are not on the disk.
    commit(fmt::format("{}{}", kUnfinishedLabel, fs::file_size(file().working_path())));
  }

  void write_end(const std::optional<std::vector<Walk>>& walks) override {
    flush();
    if (walks) file().write(walks_as_text(*walks));
    commit("");
  }

  void commit(std::string_view remark) {
    const std::string counts =
        fmt::format("{}, frames: {}{}", rows_, frame_ - first_frame_, remark);
    file().overwrite(row_count_at_, fmt::format("{:<{}}", counts, kCountsWidth));
    if (plan_file_) plan_file_->commit();
    file().commit();
  }

  /// To 0.1 mm, as integers: several times faster than formatting a double.
  void append_metres(double metres) {
    const int64_t ticks = std::llround(metres * 1e4);
    if (ticks < 0) pending_.push_back('-');
    fmt::format_to(fmt::appender(pending_), FMT_COMPILE("{}.{:04} "), std::abs(ticks) / 10000,
                   std::abs(ticks) % 10000);
  }

  void flush() {
    file().write({pending_.data(), pending_.size()});
    pending_.clear();
  }

  std::optional<OutputFile> plan_file_;
  uint64_t first_frame_;
  uint64_t frame_;
  std::string description_;
  uint64_t rows_ = 0;
  size_t row_count_at_ = 0;
  fmt::memory_buffer pending_;
};

}  // namespace

std::unique_ptr<FileWriter> create_text_trajectory(const fs::path& file, double frames_per_second,
                                                   const RunDescription& run) {
  return std::make_unique<TextWriter>(file, frames_per_second, run);
}

}  // namespace vrimmel
