#pragma once

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

std::unique_ptr<TrajectoryWriter> create_text_trajectory(const std::filesystem::path& file,
                                                         double frames_per_second,
                                                         const std::string& plan_wkt);

std::unique_ptr<TrajectoryWriter> create_sqlite_trajectory(const std::filesystem::path& file,
                                                           double frames_per_second,
                                                           const std::string& plan_wkt);

}  // namespace vrimmel
