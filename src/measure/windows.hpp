// From crossing times and head counts to the measures of a line and of an area.
#pragma once

#include <span>

#include "measuring/buffers.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel {

/// Fills in the window and the measures of a line whose crossing times are known.
void settle_line(const std::optional<Window>& asked, const Survey& survey, LineSurvey& line);

/// `frames` are those of one area, from the first on. The window must not end after them.
AreaMeasures measures_in(std::span<const measuring::Occupancy> frames, double square_metres,
                         Window window, double frames_per_second);

/// The factor by which a mean density over the active time rises, if the lulls in which the area is
/// empty are left out.
double without_empty_lulls(std::span<const measuring::Occupancy> frames, const Survey& survey);

/// The window, clipped to end no later than `duration`.
Window window_within(Window window, double duration);

std::optional<double> mean_speed(const measuring::Occupancy& sum, double frames_per_second);

/// The mean flow per second between the first and the last of the sorted times.
std::optional<double> flow_over(std::span<const double> times);

/// Interpolates linearly between the sorted values.
double percentile(std::span<const double> sorted, double share);

}  // namespace vrimmel
