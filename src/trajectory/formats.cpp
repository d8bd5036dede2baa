#include "trajectory/formats.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"

namespace vrimmel {

std::unique_ptr<TrajectoryWriter> create_trajectory(const std::filesystem::path& file,
                                                    double frames_per_second,
                                                    const std::string& plan_wkt) {
  if (!(frames_per_second >= 0.001 && frames_per_second <= 1000.0)) {
    throw InputError(
        fmt::format("{} frames per second is out of range. Give 0.001 to 1000", frames_per_second));
  }
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".txt") return create_text_trajectory(file, frames_per_second, plan_wkt);
  if (extension == ".sqlite") return create_sqlite_trajectory(file, frames_per_second, plan_wkt);
  throw InputError(
      fmt::format("cannot tell a trajectory format from the name {}. End it in .txt "
                  "or .sqlite",
                  file.string()));
}

}  // namespace vrimmel
