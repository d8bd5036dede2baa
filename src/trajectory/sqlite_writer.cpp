// Version 2 of JuPedSim's SQLite format, which is the one that PedPy reads whole.
#include <fmt/format.h>

#include <cmath>

#include "files/output_file.hpp"
#include "geometry/wkt.hpp"
#include "trajectory/database.hpp"
#include "trajectory/formats.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {
namespace {

// OutputFile makes the file appear whole or not at all, so SQLite's own journal has no use.
constexpr const char* kSchema = R"(
  PRAGMA journal_mode = OFF;
  PRAGMA synchronous = OFF;
  BEGIN;
  CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL,
    pos_x REAL NOT NULL, pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);
  CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
  CREATE TABLE metadata (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
  CREATE UNIQUE INDEX geometry_hash ON geometry (hash);
  CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);
)";

constexpr int64_t kOnlyGeometry = 1;

class SqliteWriter final : public TrajectoryWriter {
 public:
  SqliteWriter(const std::filesystem::path& file, double frames_per_second,
               const std::string& plan_wkt)
      : file_(file),
        database_(file_.working_path(), file.string(), Database::Access::write),
        frames_per_second_(frames_per_second) {
    database_.execute(kSchema);
    add_row_ = database_.prepare("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)");
    add_frame_ = database_.prepare("INSERT INTO frame_data VALUES (?, ?)");
    database_.insert(database_.prepare("INSERT INTO geometry VALUES (?, ?)"), kOnlyGeometry,
                     plan_wkt);

    const Database::Statement add_value = database_.prepare("INSERT INTO metadata VALUES (?, ?)");
    const auto add = [&](std::string_view key, const auto& value) {
      database_.insert(add_value, key, fmt::format("{}", value));
    };
    const Bounds bounds = bounds_of(read_wkt(plan_wkt));
    add("version", 2);
    add("fps", frames_per_second);
    add("xmin", bounds.low.x);
    add("xmax", bounds.high.x);
    add("ymin", bounds.low.y);
    add("ymax", bounds.high.y);
    add("vrimmel_version", version());
  }

  double frames_per_second() const override { return frames_per_second_; }

  void write(const Snapshot& frame) override {
    for (size_t i = 0; i < frame.ids.size(); ++i) {
      const Direction facing = facing_of(frame.ids[i], frame.velocities[i]);
      database_.insert(add_row_, frames_, int64_t{frame.ids[i]}, frame.positions[i].x,
                       frame.positions[i].y, facing.x, facing.y);
    }
    database_.insert(add_frame_, frames_++, kOnlyGeometry);
  }

  void finish() override {
    database_.execute("COMMIT");
    file_.commit();
  }

 private:
  /// Whoever stands keeps facing the way they last walked.
  Direction facing_of(uint32_t id, Direction velocity) {
    constexpr double kStanding = 0.05;  // m/s
    if (id >= facings_.size()) facings_.resize(size_t{id} + 1, {1.0, 0.0});
    const double speed = norm({velocity.x, velocity.y});
    if (speed > kStanding) facings_[id] = {velocity.x / speed, velocity.y / speed};
    return facings_[id];
  }

  OutputFile file_;
  Database database_;
  Database::Statement add_row_;
  Database::Statement add_frame_;
  double frames_per_second_;
  int64_t frames_ = 0;
  std::vector<Direction> facings_;
};

}  // namespace

std::unique_ptr<TrajectoryWriter> create_sqlite_trajectory(const std::filesystem::path& file,
                                                           double frames_per_second,
                                                           const std::string& plan_wkt) {
  return std::make_unique<SqliteWriter>(file, frames_per_second, plan_wkt);
}

}  // namespace vrimmel
