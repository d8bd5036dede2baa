// Recordings are often ordered by person, not by frame, so the whole file is sorted in a Spool.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>

#include "files/text_file.hpp"
#include "trajectory/column_check.hpp"
#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/plan_file.hpp"
#include "trajectory/spool.hpp"
#include "trajectory/text_header.hpp"
#include "trajectory/text_row.hpp"
#include "trajectory/timed_tracks.hpp"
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
    if (header_.columns.is_timed) {
      facts.frames_per_second = std::move(timed_).resample(
          hints.frames_per_second, where_, [&](const Record& record) { spool_.add(record); });
    } else {
      column_check_.require_possible_tracks(facts.frames_per_second, per_metre_, where_);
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
      if (line.find_first_not_of("# \t,;\"") != std::string_view::npos) {
        headings_[0] = std::move(headings_[1]);
        headings_[1] = {where_, std::string(line)};
      }
      return;
    }
    if (row_.size() == 0) {
      if (header_.written_by_vrimmel) header_.read_description(line, where_);
      return;
    }
    if (rows_ == 0) read_headings();
    const TextColumns& columns = header_.columns;
    if (row_.size() < std::max(columns.room ? 0 : width_, columns.needed())) {
      throw InputError(where_,
                       fmt::format("\"{}\" has too few columns. Each row needs id, frame, x "
                                   "and y, and all that the first has. Is it cut off?",
                                   excerpt(line)));
    }
    if (rows_++ == 0) settle_header();
    if (columns.is_timed) return read_timed_row();
    if (!columns.is_named && column_check_.wants_rows()) column_check_.add(row_);
    Record record{whole(columns.when, "frame"), whole(columns.id, "id"),
                  position(columns.x, columns.y)};
    if (!header_.run.levels.empty())
      record = with_level(record, finite(columns.y + 2, "floor"), finite(columns.y + 1, "z"),
                          header_.run, where_);
    if (rows_ == 1) any_frame_ = record.frame;
    if (stride_ != 1)
      stride_ = std::gcd(stride_,
                         std::max(record.frame, any_frame_) - std::min(record.frame, any_frame_));
    spool_.add(record);
  }

  void read_timed_row() {
    const TextColumns& columns = header_.columns;
    const std::uint32_t id = whole(columns.id, "id");
    const bool has_left =
        columns.room && (*columns.room >= row_.size() || row_.cell(*columns.room).empty());
    const auto add = [&](size_t time, size_t x, size_t y) {
      timed_.add(
          {id, has_left, finite(time, "the time") * columns.seconds_per_unit, position(x, y)});
    };
    add(columns.when, columns.x, columns.y);
    if (columns.step_end) std::apply(add, *columns.step_end);
  }

  /// The last line of the header may name the columns, or give their units below the names.
  void read_headings() {
    width_ = row_.size();
    if (!hints_.columns.empty()) return take_given_columns();
    for (auto& [where, text] : headings_) {
      text.erase(0, text.find_first_not_of("# \t"));
      const bool is_divided_alike = text.find(row_.divider()) != std::string::npos;
      TextRow heading;
      heading.read(text, is_divided_alike ? row_.divider() : TextRow::divider_of(text));
      const bool names_all = columns_named(heading.cells()).has_value();
      const bool fits = heading.size() == width_ || (is_divided_alike && row_.divider() != ' ');
      if (fits && (names_all || &text == &headings_[1].second))
        header_.read_heading(heading.cells(), where);
      if (is_divided_alike && row_.divider() == ',' && heading.size() < width_ && names_all) {
        throw InputError(where_,
                         fmt::format("this row has {} values under {} headings. If it has decimal "
                                     "commas, divide the columns with semicolons",
                                     width_, heading.size()));
      }
    }
  }

  void take_given_columns() {
    const std::optional<TextColumns> given = columns_named(hints_.columns);
    if (!given) {
      throw InputError(
          "the setting columns must name id, frame or time, x and y, in the order of the file. Any "
          "other name skips a column");
    }
    header_.columns = *given;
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
    if (!header_.columns.is_timed)
      facts.frames_per_second = settle_frame_rate(file_, header_.frames_per_second, hints_);
    per_metre_ = kPerMetre[static_cast<size_t>(settle_unit(file_, header_.unit, hints_))];
  }

  Position position(size_t x, size_t y) const {
    return {finite(x, "x") / per_metre_, finite(y, "y") / per_metre_};
  }

  double finite(size_t column, std::string_view name) const {
    if (column >= row_.size()) throw InputError(where_, "this row is too short. Is it cut off?");
    const std::optional<double> value = row_.number(column);
    if (value && std::isfinite(*value)) return *value;
    throw InputError(where_, fmt::format("{} is \"{}\", which is no finite number. Correct the row "
                                         "or remove it",
                                         name, excerpt(row_.cell(column))));
  }

  std::uint32_t whole(size_t column, std::string_view name) const {
    const double value = finite(column, name);
    if (is_frame_or_id(value)) return static_cast<std::uint32_t>(value);
    throw InputError(where_,
                     fmt::format("{} is {}, but must be a whole number from 0 to {}. If "
                                 "the columns are in another order, or one holds times, name "
                                 "them, as in the setting columns = time,id,x,y",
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
  std::array<std::pair<Location, std::string>, 2> headings_;  ///< The header's last lines.
  TimedTracks timed_;
  ColumnCheck column_check_;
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
