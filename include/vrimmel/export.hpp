// Converts trajectories, and writes them as USD. docs/export.md describes the result.
#pragma once

#include <functional>

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

enum class UsdCrowd : std::uint8_t {
  instancer,  ///< Walking figures.
  points,     ///< For attaching characters of one's own.
};

struct ExportRequest {
  TrajectoryHints hints = {};
  std::optional<Area> plan = {};  ///< Replaces the plan stored in the trajectory.
  /// The time range to export, in seconds from the first frame.
  std::optional<double> from = {};
  std::optional<double> to = {};
  /// Frames written per second. If absent: 24 for USD, and otherwise the trajectory's own frames.
  std::optional<double> rate = {};
  UsdCrowd crowd = UsdCrowd::instancer;
  std::optional<double> wall_height = {};  ///< For USD.
};

struct ExportReport {
  std::uint64_t frames = 0;
  double frames_per_second = 0.0;
  std::vector<std::string> warnings;
};

/// The format follows the output's extension: .usda, .usd, .txt, .sqlite or .h5. `on_progress` is
/// given the frames written and their total, and may throw to stop. Throws InputError.
ExportReport export_trajectory(
    const std::filesystem::path& trajectory, const std::filesystem::path& output,
    const ExportRequest& request = {},
    const std::function<void(std::uint64_t, std::uint64_t)>& on_progress = {});

}  // namespace vrimmel
