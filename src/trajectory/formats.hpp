// What the formats' readers and writers share.
#pragma once

#include "trajectory/file_writer.hpp"
#include "trajectory/reader.hpp"

namespace vrimmel {

using CreateTrajectory = std::unique_ptr<FileWriter>(const std::filesystem::path& file,
                                                     double frames_per_second,
                                                     const RunDescription& run);
CreateTrajectory create_text_trajectory, create_sqlite_trajectory, create_hdf5_trajectory;
/// As create_trajectory().
CreateTrajectory create_file_writer;

using OpenTrajectory = std::unique_ptr<TrajectoryReader>(const std::filesystem::path& file,
                                                         const TrajectoryHints& hints);
OpenTrajectory open_text_trajectory, open_sqlite_trajectory, open_hdf5_trajectory;

/// Chooses the writer by extension. Null if the extension is not that of a trajectory format.
CreateTrajectory* creator_for(const std::filesystem::path& file);

/// The version of the text format that is written, and the newest that is read.
inline constexpr int kTextTrajectoryFormat = 1;

/// In an unfinished text trajectory, this follows the row and frame counts in the header.
inline constexpr std::string_view kUnfinishedLabel = ", bytes so far: ";

// These return the value that the file states, or else the user's hint. They throw InputError if
// there is neither, or if the two differ.
double settle_frame_rate(const std::filesystem::path& file, std::optional<double> stated,
                         const TrajectoryHints& hints);
LengthUnit settle_unit(const std::filesystem::path& file, std::optional<LengthUnit> stated,
                       const TrajectoryHints& hints);

bool is_frame_or_id(double value);
/// Throws InputError.
Record checked_record(const Location& file, double frame, double id, Position position);
/// For a run that has levels. Throws InputError.
Record with_level(Record record, double level, double height, const RunDescription& run,
                  const Location& file);
InputError nobody_in(const Location& file);
InputError twice_in_frame(const Location& file, const Record& record);

/// Throws InputError if the rate is out of range.
double checked_frame_rate(double frames_per_second, const Location& where = {});

}  // namespace vrimmel
