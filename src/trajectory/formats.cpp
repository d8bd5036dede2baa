#include "trajectory/formats.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <fstream>

#include "files/text_file.hpp"
#include "trajectory/one_level.hpp"
#include "trajectory/walk_rows.hpp"

namespace vrimmel {
namespace {

OpenTrajectory* opener_for(const std::filesystem::path& file) {
  // Peeking at a pipe would consume its bytes, so assume that it is text.
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) return open_text_trajectory;
  std::string start(16, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("SQLite format 3")) return open_sqlite_trajectory;
  if (start.starts_with("\x89HDF")) return open_hdf5_trajectory;
  return open_text_trajectory;
}

}  // namespace

double checked_frame_rate(double frames_per_second, const Location& where) {
  if (frames_per_second >= 0.001 && frames_per_second <= 1000.0) return frames_per_second;
  throw InputError(where, fmt::format("{} frames per second is out of range. Give 0.001 to 1000",
                                      frames_per_second));
}

CreateTrajectory* creator_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".txt") return create_text_trajectory;
  if (extension == ".sqlite") return create_sqlite_trajectory;
  if (extension == ".h5" || extension == ".hdf5") return create_hdf5_trajectory;
  return nullptr;
}

std::unique_ptr<TrajectoryWriter> create_trajectory(const std::filesystem::path& file,
                                                    double frames_per_second,
                                                    const RunDescription& run) {
  return create_file_writer(file, frames_per_second, run);
}

std::unique_ptr<FileWriter> create_file_writer(const std::filesystem::path& file,
                                               double frames_per_second,
                                               const RunDescription& run) {
  checked_frame_rate(frames_per_second);
  if (CreateTrajectory* create = creator_for(file)) return create(file, frames_per_second, run);
  throw InputError(fmt::format(
      "cannot tell a trajectory format from the name {}. End it in .txt, .sqlite or .h5",
      file.string()));
}

std::unique_ptr<TrajectoryReader> open_trajectory(const std::filesystem::path& file,
                                                  const TrajectoryHints& hints) {
  if (hints.frames_per_second) checked_frame_rate(*hints.frames_per_second);
  std::unique_ptr<TrajectoryReader> reader = opener_for(file)(file, hints);
  RunDescription& run = reader->facts.run;
  if (const std::filesystem::path beside = walks_file_beside(file);
      !run.walks && !run.groups.empty() && std::filesystem::is_regular_file(beside)) {
    for_each_line(
        beside, [&](std::string_view line) { read_walk_line(line, {beside.string()}, run.walks); });
  }
  if (hints.floor.empty()) return reader;
  return on_level(std::move(reader), hints.floor, {file.string()});
}

Trajectory read_trajectory(const std::filesystem::path& file, const TrajectoryHints& hints) {
  const std::unique_ptr<TrajectoryReader> reader = open_trajectory(file, hints);
  Trajectory all{reader->facts.frames_per_second, reader->facts.run};
  reader->for_each_frame([&](std::span<const Record> frame) {
    for (const Record& record : frame) {
      all.frames.push_back(record.frame);
      all.ids.push_back(record.id);
      all.positions.push_back(record.position);
      if (all.run.levels.empty()) continue;
      all.levels.push_back(record.level);
      all.heights.push_back(record.height);
    }
  });
  return all;
}

double settle_frame_rate(const std::filesystem::path& file, std::optional<double> stated,
                         const TrajectoryHints& hints) {
  const Location where{file.string()};
  const std::optional<double> given = hints.frames_per_second;
  if (!stated) {
    if (given) return *given;
    throw InputError(where, "it does not state its frame rate. Give it with the setting fps");
  }
  checked_frame_rate(*stated, where);
  constexpr double kRounding = 1e-3;  // As between 29.97 and 30000 / 1001.
  if (given && std::abs(*given - *stated) > kRounding * *stated) {
    throw InputError(
        where, fmt::format("it states {} frames per second, not {}. Leave the setting fps out: "
                           "it describes the input. The rate of an output is the setting rate",
                           *stated, *given));
  }
  return *stated;
}

LengthUnit settle_unit(const std::filesystem::path& file, std::optional<LengthUnit> stated,
                       const TrajectoryHints& hints) {
  const Location where{file.string()};
  if (!stated) {
    if (hints.unit) return *hints.unit;
    throw InputError(where,
                     "it does not state its unit of length. Give the setting unit = m, cm or mm");
  }
  if (hints.unit && hints.unit != stated) {
    constexpr std::array kNames{"metres", "centimetres", "millimetres"};
    throw InputError(where, fmt::format("it is in {}, not {}. Leave the setting unit out",
                                        kNames[static_cast<size_t>(*stated)],
                                        kNames[static_cast<size_t>(*hints.unit)]));
  }
  return *stated;
}

bool is_frame_or_id(double value) {
  return value >= 0.0 && value <= UINT32_MAX && value == std::floor(value);
}

Record checked_record(const Location& file, double frame, double id, Position position) {
  if (is_frame_or_id(frame) && is_frame_or_id(id) && std::isfinite(position.x + position.y)) {
    return {static_cast<std::uint32_t>(frame), static_cast<std::uint32_t>(id), position};
  }
  throw InputError(
      file, fmt::format("the row with frame {}, id {} and position ({}, {}) cannot be "
                        "used. Frames and ids are whole numbers from 0, and positions finite",
                        frame, id, position.x, position.y));
}

Record with_level(Record record, double level, double height, const RunDescription& run,
                  const Location& file) {
  constexpr double kHighest = 1e6;  // m
  if (!is_frame_or_id(level) || level >= static_cast<double>(run.levels.size()) ||
      !(std::abs(height) < kHighest)) {
    throw InputError(file,
                     fmt::format("person {} has the floor {} and the height {} in frame {}. Floors "
                                 "are numbered from 0 to {}",
                                 record.id, level, height, record.frame, run.levels.size() - 1));
  }
  record.level = static_cast<std::uint32_t>(level);
  record.height = static_cast<float>(height);
  return record;
}

InputError nobody_in(const Location& file) {
  return {file, "nobody is in any of its frames"};
}

InputError twice_in_frame(const Location& file, const Record& record) {
  return InputError(file, fmt::format("person {} is in frame {} twice. Remove one of the rows",
                                      record.id, record.frame));
}

}  // namespace vrimmel
