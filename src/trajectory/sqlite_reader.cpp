// Versions 1 to 3 of JuPedSim's SQLite format, which agree in all that is read here.
#include <fmt/format.h>

#include <cmath>

#include "trajectory/database.hpp"
#include "trajectory/formats.hpp"

namespace vrimmel {
namespace {

constexpr int kNewestVersion = 3;

class SqliteReader final : public TrajectoryReader {
 public:
  SqliteReader(const std::filesystem::path& file, const TrajectoryHints& hints)
      : where_{file.string()}, database_(file, where_.file, Database::Access::read) {
    const double version = value_of("SELECT value FROM metadata WHERE key = 'version'").value_or(1);
    if (version > kNewestVersion) {
      throw InputError(
          where_,
          fmt::format("version {} is newer than this program reads. Update Vrimmel", version));
    }
    frames_per_second_ =
        settle_frame_rate(file, value_of("SELECT value FROM metadata WHERE key = 'fps'"), hints);
    settle_unit(file, LengthUnit::metres, hints);
    rows_ =
        database_.prepare("SELECT frame, id, pos_x, pos_y FROM trajectory_data ORDER BY frame, id");
    read_ahead();
    if (!ahead_) throw InputError(where_, "nobody is in any of its frames");
    // Empty frames at the start are listed only here.
    const double listed =
        version > 1 ? value_of("SELECT min(frame) FROM frame_data").value_or(-1) : -1;
    first_frame_ =
        listed >= 0 && listed < ahead_->frame ? static_cast<std::uint32_t>(listed) : ahead_->frame;
  }

  double frames_per_second() const override { return frames_per_second_; }
  std::uint32_t first_frame() const override { return first_frame_; }

  std::span<const Record> next_frame() override {
    frame_.clear();
    while (ahead_ && (frame_.empty() || ahead_->frame == frame_.back().frame)) {
      if (!frame_.empty() && ahead_->id == frame_.back().id) throw twice_in_frame(where_, *ahead_);
      frame_.push_back(*ahead_);
      read_ahead();
    }
    return frame_;
  }

 private:
  std::optional<double> value_of(const char* query) {
    const Database::Statement statement = database_.prepare(query);
    if (!database_.step(statement) || sqlite3_column_type(statement.get(), 0) == SQLITE_NULL)
      return {};
    return sqlite3_column_double(statement.get(), 0);
  }

  void read_ahead() {
    ahead_.reset();
    if (!database_.step(rows_)) return;
    const auto number = [&](int column) {
      const int type = sqlite3_column_type(rows_.get(), column);
      return type == SQLITE_INTEGER || type == SQLITE_FLOAT
                 ? sqlite3_column_double(rows_.get(), column)
                 : std::nan("");
    };
    const double frame = number(0);
    const double id = number(1);
    const Position position{number(2), number(3)};
    if (!is_frame_or_id(frame) || !is_frame_or_id(id) || !std::isfinite(position.x + position.y)) {
      throw InputError(
          where_, fmt::format("the row with frame {}, id {} and position ({}, {}) cannot be "
                              "used. Frames and ids are whole numbers from 0, and positions finite",
                              frame, id, position.x, position.y));
    }
    ahead_ = {static_cast<std::uint32_t>(frame), static_cast<std::uint32_t>(id), position};
  }

  Location where_;
  Database database_;
  Database::Statement rows_;
  double frames_per_second_ = 0.0;
  std::uint32_t first_frame_ = 0;
  std::optional<Record> ahead_;
  std::vector<Record> frame_;
};

}  // namespace

std::unique_ptr<TrajectoryReader> open_sqlite_trajectory(const std::filesystem::path& file,
                                                         const TrajectoryHints& hints) {
  return std::make_unique<SqliteReader>(file, hints);
}

}  // namespace vrimmel
