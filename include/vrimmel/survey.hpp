// All that is measured of one run. docs/measuring.md has the definitions.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vrimmel/measuring.hpp"
#include "vrimmel/position.hpp"

namespace vrimmel {

/// Every crossing counts, and swaying on the line counts once. Times and flows are absent where too
/// few cross.
struct LineMeasures {
  std::size_t crossings = 0;
  std::size_t left_to_right = 0;  ///< As seen along the line, from its first point.
  std::optional<double> first_crossing = {};
  std::optional<double> last_crossing = {};
  std::optional<double> flow = {};  ///< Per second, from the first crossing to the last.
  std::optional<double> window_flow = {};
  std::optional<double> left_to_right_flow = {};  ///< As `flow`, of one direction alone.
  std::optional<double> right_to_left_flow = {};
  std::optional<double> last_left_to_right = {};
  std::optional<double> last_right_to_left = {};
};

/// Within the window.
struct AreaMeasures {
  double area = 0.0;
  double density = 0.0;
  double peak_density = 0.0;
  std::optional<double> speed = {};  ///< Absent if nobody was there.
};

struct LineSurvey {
  std::string name;
  Window window;
  LineMeasures measures;
  std::vector<double> crossing_times;  ///< Rising.
};

struct AreaSurvey {
  struct Moment {
    std::uint32_t people = 0;
    std::optional<double> speed = {};
  };

  std::string name;
  Window window;
  AreaMeasures measures;
  std::vector<Moment> frames;  ///< One for each frame of the survey.
};

struct ExitSurvey {
  std::string name;
  std::vector<double> leaving_times;  ///< Rising.
};

struct PersonSurvey {
  std::uint32_t id = 0;
  std::optional<std::uint32_t> group = {};  ///< In Survey::groups.
  double entered = 0.0;                     ///< The time of their first frame.
  double travel_time = 0.0;         ///< From their first frame to their last, or to their arrival.
  std::optional<double> left = {};  ///< The time of the first frame without them.
  std::optional<std::uint32_t> exit = {};  ///< In Survey::exits.
  bool is_bystander = false;               ///< They had nowhere to go, and count in no travel time.
};

/// Values at the nodes of a square grid, row by row from the lowest.
struct DensityMaps {
  Position first_node;
  double spacing = 1.0;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  double threshold = 0.0;
  std::vector<float> peak_density = {};
  std::vector<float> time_above =
      {};  ///< Seconds in which people were held up at a density above the threshold.
};

struct Survey {
  double frames_per_second = 0.0;
  double duration = 0.0;  ///< The time of the last frame.
  std::vector<std::string> groups = {};
  std::vector<PersonSurvey> people = {};   ///< All who were seen, by rising id.
  std::vector<double> leaving_times = {};  ///< Rising: the evacuation curve.
  std::vector<ExitSurvey> exits = {};
  std::vector<LineSurvey> lines = {};  ///< Those asked for, then one for each door.
  std::vector<AreaSurvey> areas = {};
  DensityMaps maps = {};
  double alarm = 0.0;  ///< As in Measuring. All times here count from the first frame.
  /// Until there was nothing left to do: the last arrival, if the others only stay on.
  double active_duration = duration;
  /// Within that, after the first has set out: the times in which nobody is on their way. Rising.
  std::vector<Window> lulls = {};
  bool is_complete = false;     ///< Nobody walks any more, so no line would be crossed later.
  std::uint32_t remaining = 0;  ///< Those who are short of their goal at the end.
  std::vector<std::uint32_t> remaining_by_group = {};
};

/// One number of a survey.
struct Figure {
  std::string kind;     ///< "run", "group", "exit", "line", "area" or "map".
  std::string name;     ///< Of the group, exit, line or area.
  std::string measure;  ///< With its unit, as in "flow_per_s".
  std::optional<double> value;
};

/// Which figures there are, and their order, depends on the scenario alone.
std::vector<Figure> figures_of(const Survey& survey);

inline constexpr std::array<std::string_view, 5> kTableNames{"figures.csv", "people.csv",
                                                             "counts.csv", "areas.csv", "maps.csv"};

/// Writes the survey as CSV tables into a folder, which it creates. Throws InputError.
void write_tables(const Survey& survey, const std::filesystem::path& folder);

}  // namespace vrimmel
