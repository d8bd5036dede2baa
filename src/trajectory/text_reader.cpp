// Recordings are often ordered by person, not by frame, so the whole file is sorted in a Spool.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>

#include "files/text_file.hpp"
#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/plan_file.hpp"
#include "trajectory/spool.hpp"
#include "trajectory/text_header.hpp"
#include "trajectory/text_row.hpp"
#include "trajectory/walk_rows.hpp"

namespace vrimmel {
namespace {

/// The number of valid bytes. What a killed run wrote after its last checkpoint may be torn.
size_t valid_byte_count(const std::filesystem::path& file) {
  constexpr size_t kHeaderSize = 400;
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return SIZE_MAX;
  std::string header(kHeaderSize, '\0');
  std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header));
  const size_t label = header.find(kUnfinishedLabel);
  size_t bytes = SIZE_MAX;
  if (header.starts_with("# vrimmel") && label < header.find(kDescriptionKey))
    std::from_chars(header.data() + label + kUnfinishedLabel.size(), header.data() + header.size(),
                    bytes);
  return bytes;
}

class TextReader final : public TrajectoryReader {
 public:
  TextReader(const std::filesystem::path& file, const TrajectoryHints& hints)
      : where_{file.string()}, file_(file), hints_(hints), spool_(where_) {
    for_each_line(
        file, [&](std::string_view line) { read_line(trimmed(line)); }, valid_byte_count(file));
    where_.line = 0;
    if (header_.rows && static_cast<double>(rows_) < *header_.rows) {
      throw InputError(where_,
                       fmt::format("it is cut off: it has {} of its {} rows. Get it whole, or "
                                   "remove the line \"# rows\" to use what is there",
                                   rows_, *header_.rows));
    }
    if (rows_ == 0) {
      throw InputError(where_, "it holds no rows of id, frame, x and y. Is it a trajectory?");
    }
    spool_.close();

    facts.run = std::move(header_.run);
    facts.run.walks = std::move(walks_);
    if (!header_.plan_checksum.empty())
      facts.run.plan_wkt = plan_beside(file, header_.plan_checksum);
    // Text has no row for an empty frame, but Vrimmel states which is its first.
    if (stride_ < 2 || header_.rows || !somebody_spans_a_stride()) stride_ = 1;
    if (!header_.written_by_vrimmel || stride_ > 1 ||
        spool_.first_frame() < facts.run.first_frame) {
      facts.run.first_frame = spool_.first_frame();
    }
    facts.last_frame = spool_.last_frame();
    if (const double last = facts.run.first_frame + header_.frames.value_or(0.0) - 1.0;
        last > facts.last_frame && is_frame_or_id(last)) {
      facts.last_frame = static_cast<std::uint32_t>(last);
    }
    renumber_strided_frames();
  }

  std::span<const Record> frame_from(std::uint64_t frame) override {
    const std::span<const Record> found = spool_.frame_from(frame * stride_ + phase_);
    if (stride_ == 1) return found;
    renumbered_.assign(found.begin(), found.end());
    for (Record& record : renumbered_) record.frame /= stride_;
    return renumbered_;
  }

 private:
  void read_line(std::string_view line) {
    ++where_.line;
    if (line.find('#') < 2 && read_walk_line(line, where_, walks_)) return;
    const std::string_view values = line.substr(0, line.find('#'));
    row_.read(values, TextRow::divider_of(values));
    if (rows_ == 0 && (row_.size() == 0 || !row_.number(0))) {
      header_.read(line, where_);
      if (line.find_first_not_of("# \t,;\"") != std::string_view::npos)
        heading_ = {where_, std::string(line)};
      return;
    }
    if (row_.size() == 0) {
      if (header_.written_by_vrimmel) header_.read_description(line, where_);
      return;
    }
    if (rows_ == 0) read_heading();
    if (row_.size() < std::max(width_, header_.columns.size())) {
      throw InputError(where_,
                       fmt::format("\"{}\" has too few columns. Each row needs id, frame, x "
                                   "and y, and all that the first has. Is it cut off?",
                                   excerpt(line)));
    }
    const auto [id, frame, x, y] = header_.columns;
    const Record record{whole(frame, "frame"), whole(id, "id"), {finite(x, "x"), finite(y, "y")}};
    if (rows_++ == 0) {
      settle_header();
      any_frame_ = record.frame;
    }
    if (stride_ != 1)
      stride_ = std::gcd(stride_,
                         std::max(record.frame, any_frame_) - std::min(record.frame, any_frame_));
    spool_.add({record.frame,
                record.id,
                {record.position.x / per_metre_, record.position.y / per_metre_}});
  }

  void read_heading() {
    width_ = row_.size();
    std::string& text = heading_.second;
    text.erase(0, text.find_first_not_of("# \t"));
    const bool is_divided_alike = text.find(row_.divider()) != std::string::npos;
    TextRow heading;
    heading.read(text, is_divided_alike ? row_.divider() : TextRow::divider_of(text));
    if (heading.size() == width_) header_.read_heading(heading.cells(), heading_.first);
    if (is_divided_alike && row_.divider() == ',' && heading.size() < width_ &&
        TextHeader::is_heading(heading.cells())) {
      throw InputError(where_,
                       fmt::format("this row has {} values under {} headings. If it has decimal "
                                   "commas, divide the columns with semicolons",
                                   width_, heading.size()));
    }
  }

  /// Whether any id is in two successive stored frames. If not, the gaps are empty, not skipped.
  bool somebody_spans_a_stride() {
    std::vector<Record> before;
    for (auto now = spool_.frame_from(0); !now.empty();
         now = spool_.frame_from(before[0].frame + 1ULL)) {
      const auto was_there = [&](const Record& record) {
        return std::ranges::binary_search(before, record.id, {}, &Record::id);
      };
      if (std::ranges::any_of(now, was_there)) return true;
      before.assign(now.begin(), now.end());
    }
    return false;
  }

  /// A recording may keep only every nth frame. Renumber it as a recording at a lower frame rate.
  void renumber_strided_frames() {
    phase_ = facts.run.first_frame % stride_;
    facts.frames_per_second /= stride_;
    facts.run.first_frame /= stride_;
    facts.last_frame /= stride_;
  }

  void settle_header() {
    constexpr std::array kPerMetre{1.0, 100.0, 1000.0};
    facts.frames_per_second = settle_frame_rate(file_, header_.frames_per_second, hints_);
    per_metre_ = kPerMetre[static_cast<size_t>(settle_unit(file_, header_.unit, hints_))];
  }

  double finite(size_t column, std::string_view name) const {
    const std::optional<double> value = row_.number(column);
    if (value && std::isfinite(*value)) return *value;
    throw InputError(where_, fmt::format("{} is \"{}\", which is no finite number. Correct the row "
                                         "or remove it",
                                         name, excerpt(row_.cell(column))));
  }

  std::uint32_t whole(size_t column, std::string_view name) const {
    const double value = finite(column, name);
    if (is_frame_or_id(value)) return static_cast<std::uint32_t>(value);
    throw InputError(where_, fmt::format("{} is {}, but must be a whole number from 0 to {}. The "
                                         "columns are id, frame, x and y",
                                         name, value, UINT32_MAX));
  }

  Location where_;
  std::filesystem::path file_;
  TrajectoryHints hints_;
  TextHeader header_;
  TextRow row_;
  std::optional<std::vector<Walk>> walks_;
  size_t width_ = 0;
  double per_metre_ = 1.0;
  std::uint64_t rows_ = 0;
  Spool spool_;
  std::pair<Location, std::string> heading_;
  std::uint32_t any_frame_ = 0;
  std::uint32_t stride_ = 0;
  std::uint32_t phase_ = 0;
  std::vector<Record> renumbered_;
};

}  // namespace

std::unique_ptr<TrajectoryReader> open_text_trajectory(const std::filesystem::path& file,
                                                       const TrajectoryHints& hints) {
  return std::make_unique<TextReader>(file, hints);
}

}  // namespace vrimmel
