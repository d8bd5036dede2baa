#include "trajectory/formats.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <fstream>

#include "files/text_file.hpp"

namespace vrimmel {
namespace {

void check_frame_rate(double frames_per_second, const Location& where = {}) {
  if (frames_per_second >= 0.001 && frames_per_second <= 1000.0) return;
  throw InputError(where, fmt::format("{} frames per second is out of range. Give 0.001 to 1000",
                                      frames_per_second));
}

bool is_sqlite(const std::filesystem::path& file) {
  constexpr std::string_view kMagic = "SQLite format 3";
  // A look into a pipe would take the bytes away.
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) return false;
  std::string start(kMagic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kMagic;
}

}  // namespace

std::unique_ptr<TrajectoryWriter> create_trajectory(const std::filesystem::path& file,
                                                    double frames_per_second,
                                                    const std::string& plan_wkt) {
  check_frame_rate(frames_per_second);
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".txt") return create_text_trajectory(file, frames_per_second, plan_wkt);
  if (extension == ".sqlite") return create_sqlite_trajectory(file, frames_per_second, plan_wkt);
  throw InputError(
      fmt::format("cannot tell a trajectory format from the name {}. End it in .txt or .sqlite",
                  file.string()));
}

std::unique_ptr<TrajectoryReader> open_trajectory(const std::filesystem::path& file,
                                                  const TrajectoryHints& hints) {
  if (hints.frames_per_second) check_frame_rate(*hints.frames_per_second);
  return is_sqlite(file) ? open_sqlite_trajectory(file, hints) : open_text_trajectory(file, hints);
}

double settle_frame_rate(const std::filesystem::path& file, std::optional<double> stated,
                         const TrajectoryHints& hints) {
  const Location where{file.string()};
  const std::optional<double> given = hints.frames_per_second;
  if (!stated) {
    if (given) return *given;
    throw InputError(where, "it does not state its frame rate. Give it with --fps");
  }
  check_frame_rate(*stated, where);
  constexpr double kRounding = 1e-3;  // As between 29.97 and 30000 / 1001.
  if (given && std::abs(*given - *stated) > kRounding * *stated) {
    throw InputError(where, fmt::format("it states {} frames per second, not {}. Leave --fps out",
                                        *stated, *given));
  }
  return *stated;
}

LengthUnit settle_unit(const std::filesystem::path& file, std::optional<LengthUnit> stated,
                       const TrajectoryHints& hints) {
  const Location where{file.string()};
  if (!stated) {
    if (hints.unit) return *hints.unit;
    throw InputError(where, "it does not state its unit of length. Give --unit m, cm or mm");
  }
  if (hints.unit && hints.unit != stated) {
    constexpr std::array kNames{"metres", "centimetres", "millimetres"};
    throw InputError(where, fmt::format("it is in {}, not {}. Leave --unit out",
                                        kNames[static_cast<size_t>(*stated)],
                                        kNames[static_cast<size_t>(*hints.unit)]));
  }
  return *stated;
}

bool is_frame_or_id(double value) {
  return value >= 0.0 && value <= UINT32_MAX && value == std::floor(value);
}

InputError twice_in_frame(const Location& file, const Record& record) {
  return InputError(file, fmt::format("person {} is in frame {} twice. Remove one of the rows",
                                      record.id, record.frame));
}

}  // namespace vrimmel
