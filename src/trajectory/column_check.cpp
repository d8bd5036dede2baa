#include "trajectory/column_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace vrimmel {

void ColumnCheck::add(const TextRow& row) {
  Row& numbers = rows_.emplace_back();
  for (size_t i = 0; i < std::min(numbers.size(), row.size()); ++i) {
    const double value = row.number(i).value_or(0.0);
    numbers.at(i) = std::isfinite(value) ? value : 0.0;
  }
}

double ColumnCheck::share_of_possible_steps(const Order& order, double limit) const {
  std::vector<Row> rows = rows_;
  std::ranges::sort(
      rows, {}, [&](const Row& row) { return std::pair(row.at(order.id), row.at(order.frame)); });
  double possible = 0.0;
  for (size_t i = 1; i < rows.size(); ++i) {
    const Row& from = rows[i - 1];
    const Row& to = rows[i];
    const double distance = std::hypot(to[2] - from[2], to.at(order.y) - from.at(order.y));
    if (from.at(order.id) == to.at(order.id) &&
        distance <= limit * (to.at(order.frame) - from.at(order.frame)))
      ++possible;
  }
  return possible / static_cast<double>(rows.size());
}

void ColumnCheck::require_possible_tracks(double frames_per_second, double units_per_metre,
                                          const Location& file) const {
  constexpr size_t kFewestRows = 10;
  constexpr double kSprint = 10.0;  // m/s
  constexpr double kJog = 3.0;      // m/s
  if (rows_.size() < kFewestRows) return;
  const auto varies = [&](size_t column) {
    return std::ranges::any_of(
        rows_, [&](const Row& row) { return row.at(column) != rows_[0].at(column); });
  };
  // The ETH and UCY sets have a height of zero between x and y.
  const size_t y = !varies(3) && rows_[0][3] == 0.0 && varies(4) ? 4 : 3;
  const auto share = [&](const Order& order, double speed) {
    return share_of_possible_steps(order, speed * units_per_metre / frames_per_second);
  };
  // At a low frame rate, even the jumps from one person to the next are slower than a sprint.
  const double swapped = share({1, 0, y}, kJog);
  const bool is_swapped = swapped > 0.5 && swapped > 1.5 * share({0, 1, y}, kJog);
  if (!is_swapped && y == 3 && (share({0, 1, y}, kSprint) > 0.25 || !varies(1))) return;

  const std::string order =
      fmt::format("{},x,{}y", is_swapped ? "frame,id" : "id,frame", y == 3 ? "" : "z,");
  throw InputError(
      file, is_swapped || y != 3
                ? fmt::format("it has no headings, and read as id, frame, x and y its tracks are "
                              "impossible. To name its columns, give the setting columns = {}",
                              order)
                : fmt::format("it has no headings, and read as id, frame, x and y its people jump "
                              "at over {} m/s. Check its unit and frame rate. If they are right, "
                              "name its columns in their order, as in the setting columns = {}",
                              kSprint, order));
}

}  // namespace vrimmel
