// Versions 1 to 3 of JuPedSim's SQLite format.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "trajectory/database.hpp"
#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/spool.hpp"
#include "trajectory/walk_rows.hpp"

namespace vrimmel {
namespace {

constexpr int kNewestVersion = 3;

class SqliteReader final : public TrajectoryReader {
 public:
  SqliteReader(const std::filesystem::path& file, const TrajectoryHints& hints)
      : where_{file.string()},
        database_(file, where_.file, Database::Access::read),
        spool_(where_) {
    const double version = value_of("SELECT value FROM metadata WHERE key = 'version'").value_or(1);
    if (version > kNewestVersion) {
      throw InputError(
          where_,
          fmt::format("version {} is newer than this program reads. Update Vrimmel", version));
    }
    facts.frames_per_second =
        settle_frame_rate(file, value_of("SELECT value FROM metadata WHERE key = 'fps'"), hints);
    settle_unit(file, LengthUnit::metres, hints);
    read_description();
    if (has_table(kWalksKey)) read_walks();

    facts.run.first_frame = edge_row("ASC").frame;
    facts.last_frame = edge_row("DESC").frame;
    if (has_table("frame_data")) {  // Empty frames are listed only there.
      const double first = value_of("SELECT min(frame) FROM frame_data").value_or(-1);
      const double last = value_of("SELECT max(frame) FROM frame_data").value_or(-1);
      if (is_frame_or_id(first) && is_frame_or_id(last)) {
        facts.run.first_frame = std::min(facts.run.first_frame, static_cast<std::uint32_t>(first));
        facts.last_frame = std::max(facts.last_frame, static_cast<std::uint32_t>(last));
      }
    }

    if (value_of(
            "SELECT 1 FROM pragma_index_list('trajectory_data') AS list, "
            "pragma_index_info(list.name) AS part WHERE part.seqno = 0 AND part.name = 'frame'")) {
      frame_rows_ = rows(
          "WHERE frame = (SELECT min(frame) FROM trajectory_data WHERE frame >= ?) "
          "ORDER BY id");
      return;
    }
    for (const Database::Statement all = rows(""); database_.step(all);) spool_.add(record_in(all));
    spool_.close();
  }

  std::span<const Record> frame_from(std::uint64_t frame) override {
    if (!frame_rows_) return spool_.frame_from(frame);
    frame_.clear();
    sqlite3_reset(frame_rows_.get());
    // Start just above the previous frame, so that a fractional frame number is seen and rejected.
    sqlite3_bind_double(frame_rows_.get(), 1, static_cast<double>(frame) - 0.999);
    while (database_.step(frame_rows_)) {
      const Record record = record_in(frame_rows_);
      if (!frame_.empty() && record.id == frame_.back().id) throw twice_in_frame(where_, record);
      frame_.push_back(record);
    }
    return frame_;
  }

 private:
  std::optional<double> value_of(const std::string& query) {
    const Database::Statement statement = database_.prepare(query.c_str());
    if (!database_.step(statement) || sqlite3_column_type(statement.get(), 0) == SQLITE_NULL) {
      return {};
    }
    return sqlite3_column_double(statement.get(), 0);
  }

  std::vector<std::string> texts_of(const std::string& query) {
    std::vector<std::string> texts;
    for (const Database::Statement found = database_.prepare(query.c_str());
         database_.step(found);) {
      const unsigned char* text = sqlite3_column_text(found.get(), 0);
      if (text != nullptr) texts.emplace_back(text, text + sqlite3_column_bytes(found.get(), 0));
    }
    return texts;
  }

  bool has_table(std::string_view name) {
    return value_of(fmt::format("SELECT 1 FROM sqlite_master WHERE name = '{}'", name)).has_value();
  }

  void read_description() {
    const std::vector<std::string> stored =
        texts_of(fmt::format("SELECT value FROM metadata WHERE key = '{}'", kDescriptionKey));
    if (!stored.empty()) facts.run = description_from_json(stored.front(), where_);
    if (!has_table("geometry")) return;
    // If the geometry changed during the run, show the union of all its versions.
    const std::vector<std::string> plans = texts_of("SELECT wkt FROM geometry");
    if (plans.size() == 1) facts.run.plan_wkt = plans.front();
    if (plans.size() > 1) {
      facts.run.plan_wkt = fmt::format("GEOMETRYCOLLECTION ({})", fmt::join(plans, ", "));
    }
  }

  void read_walks() {
    std::vector<Walk>& walks = facts.run.walks.emplace();
    const Database::Statement all =
        database_.prepare(fmt::format("SELECT {} FROM {} ORDER BY id, end_us, rowid",
                                      fmt::join(kWalkColumns, ", "), kWalksKey)
                              .c_str());
    while (database_.step(all)) {
      WalkRow row{};
      for (size_t i = 0; i < row.size(); ++i)
        row[i] = sqlite3_column_int64(all.get(), static_cast<int>(i));
      add_walk(row, where_, walks);
    }
  }

  Database::Statement rows(std::string_view which) {
    return database_.prepare(fmt::format("SELECT frame, id, pos_x, pos_y{} FROM trajectory_data {}",
                                         facts.run.levels.empty() ? "" : ", pos_z, floor", which)
                                 .c_str());
  }

  /// The first or last row. Non-numeric frames sort to either end, so they are caught here too.
  Record edge_row(std::string_view order) {
    const Database::Statement edge = rows(fmt::format("ORDER BY frame {} LIMIT 1", order));
    if (!database_.step(edge)) throw nobody_in(where_);
    return record_in(edge);
  }

  Record record_in(const Database::Statement& row) const {
    const auto number = [&](int column) {
      const int type = sqlite3_column_type(row.get(), column);
      return type == SQLITE_INTEGER || type == SQLITE_FLOAT
                 ? sqlite3_column_double(row.get(), column)
                 : std::nan("");
    };
    const Record record = checked_record(where_, number(0), number(1), {number(2), number(3)});
    return facts.run.levels.empty() ? record
                                    : with_level(record, number(5), number(4), facts.run, where_);
  }

  Location where_;
  Database database_;
  Database::Statement frame_rows_;
  Spool spool_;  ///< Used where there is no index.
  std::vector<Record> frame_;
};

}  // namespace

std::unique_ptr<TrajectoryReader> open_sqlite_trajectory(const std::filesystem::path& file,
                                                         const TrajectoryHints& hints) {
  return std::make_unique<SqliteReader>(file, hints);
}

}  // namespace vrimmel
