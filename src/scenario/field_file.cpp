#include "scenario/field_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "files/image_file.hpp"
#include "files/table.hpp"
#include "files/text_file.hpp"

namespace vrimmel {
namespace {

constexpr std::uint64_t kMostNodes = std::uint64_t{1} << 24U;

VectorField read_picture(const std::filesystem::path& file, const Location& named_at) {
  const PixelImage image = read_image(file, 4096, named_at);
  if (!image.has_colour) {
    throw InputError(
        named_at,
        fmt::format(
            "cannot read {}: it is grey, and x and y are its red and green. Give a PNG in colour",
            file.string()));
  }
  VectorField field{image.width, {}, {}};
  field.values.reserve(image.pixels.size());
  for (const auto& [red, green, blue, opacity] : image.pixels) {
    const double scale = opacity / 255.0 / 127.0;
    field.values.push_back(
        {std::max(red - 128, -127) * scale, std::max(green - 128, -127) * scale});
  }
  return field;
}

/// The node coordinates along one axis, which must be evenly spaced.
class Axis {
 public:
  Axis(const std::set<double>& places, std::string_view name, const Location& where)
      : first(*places.begin()), last(*places.rbegin()), count(places.size()) {
    if (count < 2)
      throw InputError(
          where, fmt::format("every row has the same {}. Give a grid of at least 2 by 2", name));
    size_t index = 0;
    for (const double place : places) {
      constexpr double kRounding = 0.05;  // Of the spacing.
      if (std::abs(exact_index(place) - static_cast<double>(index++)) <= kRounding) continue;
      throw InputError(
          where, fmt::format("{} = {} is off the regular grid from {} to {}. Space the rows evenly",
                             name, place, first, last));
    }
  }

  size_t index_of(double place) const { return std::lround(exact_index(place)); }

  double first;
  double last;
  size_t count;

 private:
  double exact_index(double place) const {
    return (place - first) / (last - first) * static_cast<double>(count - 1);
  }
};

VectorField read_table(const std::filesystem::path& file, const Location& named_at) {
  constexpr std::array<ColumnSpec, 4> kColumns{
      {{"x", "m", true}, {"y", "m", true}, {"vx", "m/s", true}, {"vy", "m/s", true}}};
  const std::string text = read_text_file(file, named_at);
  TableReader table(text, file.string(), kColumns);
  struct Row {
    Position place;
    Direction value;
    std::uint32_t line;
  };
  std::vector<Row> rows;
  std::set<double> xs;
  std::set<double> ys;
  while (table.next_row()) {
    const auto cell = [&](size_t column) { return table.number(column).value_or(0.0); };
    rows.push_back({{cell(0), cell(1)}, {cell(2), cell(3)}, table.location().line});
    xs.insert(rows.back().place.x);
    ys.insert(rows.back().place.y);
  }
  const Location where{file.string()};
  if (rows.empty())
    throw InputError(where, "it has no rows. Give x, y, vx and vy for each node of a grid");
  const Axis across(xs, "x", where);
  const Axis up(ys, "y", where);
  if (across.count * up.count > kMostNodes)
    throw InputError(where, "its grid has over 16 million nodes. Use a coarser one");

  VectorField field{static_cast<std::uint32_t>(across.count),
                    std::vector<Direction>(across.count * up.count),
                    std::pair(Position{across.first, up.first}, Position{across.last, up.last})};
  std::vector<bool> is_given(field.values.size());
  for (const Row& row : rows) {
    const size_t node = up.index_of(row.place.y) * across.count + across.index_of(row.place.x);
    if (is_given[node])
      throw InputError({file.string(), row.line},
                       "this node has a row already. Remove one of the two");
    is_given[node] = true;
    field.values[node] = row.value;
  }
  return field;
}

}  // namespace

VectorField read_field(const std::filesystem::path& file,
                       const std::optional<std::pair<Position, Position>>& bounds,
                       const Location& named_at) {
  if (lower_case(file.extension().string()) != ".png") {
    if (bounds) throw InputError(named_at, R"(a table has its own coordinates. Remove "bounds")");
    return read_table(file, named_at);
  }
  VectorField field = read_picture(file, named_at);
  if (bounds) {
    const auto [low, high] = *bounds;
    const size_t rows = field.values.size() / field.columns;
    const Direction half{0.5 * (high.x - low.x) / field.columns,
                         0.5 * (high.y - low.y) / static_cast<double>(rows)};
    field.corners = {{low.x + half.x, low.y + half.y}, {high.x - half.x, high.y - half.y}};
  }
  return field;
}

}  // namespace vrimmel
