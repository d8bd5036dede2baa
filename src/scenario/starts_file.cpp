#include "scenario/starts_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "files/table.hpp"
#include "files/text_file.hpp"

namespace vrimmel {
namespace {

enum Column : std::uint8_t { kX, kY, kTime, kSpeed, kRadius, kGoalX, kGoalY, kPriority };

constexpr std::array<ColumnSpec, 8> kColumns{{{"x", "m", true},
                                              {"y", "m", true},
                                              {"t_start", "s", false},
                                              {"speed", "m/s", false},
                                              {"radius", "m", false},
                                              {"goal_x", "m", false},
                                              {"goal_y", "m", false},
                                              {"priority", "", false}}};

std::optional<float> narrowed(std::optional<double> value) {
  constexpr double kLargest = 1e38;  // Whatever is this large is refused later, by its range.
  if (!value) return std::nullopt;
  return static_cast<float>(std::clamp(*value, -kLargest, kLargest));
}

}  // namespace

std::string starts_as_csv(const std::vector<Start>& starts) {
  std::string text;
  for (const ColumnSpec& column : kColumns) text.append(column.name).append(",");
  text.back() = '\n';
  const auto cell = [](std::optional<double> value) { return value ? fmt::to_string(*value) : ""; };
  for (const Start& start : starts) {
    text += fmt::format("{},{},{},{},{},{},{}\n", start.position.x, start.position.y, start.time,
                        cell(start.speed), cell(start.radius),
                        start.goal ? fmt::format("{},{}", start.goal->x, start.goal->y) : ",",
                        cell(start.priority));
  }
  return text;
}

std::vector<Start> read_starts(const std::filesystem::path& file, const Location& named_at,
                               std::vector<std::string>& warnings) {
  const std::string text = read_text_file(file, named_at);
  TableReader table(text, file.string(), kColumns);
  table.warn_of_other_columns(warnings);
  std::vector<Start> starts;
  while (table.next_row()) {
    Start& start = starts.emplace_back();
    start.position = {table.number(kX).value_or(0.0), table.number(kY).value_or(0.0)};
    start.time = table.number(kTime).value_or(0.0);
    start.speed = narrowed(table.number(kSpeed));
    start.radius = narrowed(table.number(kRadius));
    start.priority = narrowed(table.number(kPriority));
    start.line = table.location().line;
    const std::optional<double> goal_x = table.number(kGoalX);
    const std::optional<double> goal_y = table.number(kGoalY);
    if (goal_x && goal_y) {
      start.goal = Position{*goal_x, *goal_y};
    } else if (goal_x || goal_y) {
      throw InputError(table.location(),
                       "only one of goal_x and goal_y is given. Give both or neither");
    }
  }
  if (starts.empty()) {
    throw InputError({file.string(), 0},
                     "there is no row below the headings. Add one for each person");
  }
  return starts;
}

}  // namespace vrimmel
