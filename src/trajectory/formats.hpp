// What the formats' readers and writers share.
#pragma once

#include "trajectory/reader.hpp"

namespace vrimmel {

std::unique_ptr<TrajectoryWriter> create_text_trajectory(const std::filesystem::path& file,
                                                         double frames_per_second,
                                                         const std::string& plan_wkt);
std::unique_ptr<TrajectoryWriter> create_sqlite_trajectory(const std::filesystem::path& file,
                                                           double frames_per_second,
                                                           const std::string& plan_wkt);

std::unique_ptr<TrajectoryReader> open_text_trajectory(const std::filesystem::path& file,
                                                       const TrajectoryHints& hints);
std::unique_ptr<TrajectoryReader> open_sqlite_trajectory(const std::filesystem::path& file,
                                                         const TrajectoryHints& hints);

/// The version of the text format that is written, and the newest that is read.
inline constexpr int kTextTrajectoryFormat = 1;

// What a file states, or else what the user gave. Both throw InputError if there is neither, or
// the two differ.
double settle_frame_rate(const std::filesystem::path& file, std::optional<double> stated,
                         const TrajectoryHints& hints);
LengthUnit settle_unit(const std::filesystem::path& file, std::optional<LengthUnit> stated,
                       const TrajectoryHints& hints);

bool is_frame_or_id(double value);
InputError twice_in_frame(const Location& file, const Record& record);

}  // namespace vrimmel
