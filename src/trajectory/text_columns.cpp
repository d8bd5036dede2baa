#include "trajectory/text_columns.hpp"

#include <algorithm>

#include "files/cells.hpp"

namespace vrimmel {
namespace {

using Names = std::initializer_list<std::string_view>;

class Titles {
 public:
  explicit Titles(std::span<const std::string> cells) {
    for (const std::string& cell : cells) {
      // Vadere adds the number of the processor that made the column, as in "startX-PID1".
      ColumnTitle title = title_in_cell(cell.substr(0, cell.find("-PID")));
      const size_t last_word = cell.find_last_of("_ ");
      const std::string suffix = title_in_cell(cell.substr(last_word + 1)).name;
      const bool ends_in_unit = unit_named(suffix) || suffix == "s" || suffix == "ms";
      if (title.unit.empty() && last_word != std::string::npos && ends_in_unit)
        title = {title_in_cell(cell.substr(0, last_word)).name, suffix};
      titles_.push_back(std::move(title));
    }
  }

  /// The column with the earliest of the names.
  std::optional<size_t> find(Names names) const {
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(titles_, name, &ColumnTitle::name);
      if (found != titles_.end()) return found - titles_.begin();
    }
    return std::nullopt;
  }

  std::optional<size_t> id() const {
    return find({"persid", "pedid", "pedestrianid", "agentid", "trackid", "personid", "id", "agent",
                 "person", "pedestrian", "ped", "track"});
  }
  std::optional<size_t> frame() const {
    return find({"frame", "fr", "frameid", "frameno", "framenumber", "frameindex", "timestep"});
  }
  std::optional<size_t> time() const { return find({"t", "time", "simtime", "timestamp"}); }
  std::optional<size_t> x() const {
    return find({"x", "posx", "positionx", "xpos", "xposition", "xcoordinate", "startx"});
  }
  std::optional<size_t> y() const {
    return find({"y", "posy", "positiony", "ypos", "yposition", "ycoordinate", "starty"});
  }
  const std::string& unit_of(size_t column) const { return titles_[column].unit; }

 private:
  std::vector<ColumnTitle> titles_;
};

}  // namespace

std::optional<LengthUnit> unit_named(std::string_view word) {
  if (word.ends_with('s') && word.size() > 2) word.remove_suffix(1);
  if (word == "m" || word == "metre" || word == "meter") return LengthUnit::metres;
  if (word == "cm" || word == "centimetre" || word == "centimeter") return LengthUnit::centimetres;
  if (word == "mm" || word == "millimetre" || word == "millimeter") return LengthUnit::millimetres;
  return std::nullopt;
}

size_t count_known_columns(std::span<const std::string> names) {
  const Titles titles(names);
  return size_t{titles.id().has_value()} + size_t{titles.frame() || titles.time()} +
         size_t{titles.x().has_value()} + size_t{titles.y().has_value()};
}

std::optional<TextColumns> columns_named(std::span<const std::string> names) {
  const Titles titles(names);
  const auto id = titles.id();
  const auto when = titles.frame() ? titles.frame() : titles.time();
  const auto x = titles.x();
  const auto y = titles.y();
  if (!id || !when || !x || !y) return std::nullopt;
  TextColumns columns{.id = *id, .when = *when, .x = *x, .y = *y, .is_timed = !titles.frame()};
  columns.is_named = true;
  columns.unit = unit_named(titles.unit_of(*x));
  if (titles.unit_of(*when) == "ms") columns.seconds_per_unit = 0.001;

  const auto end_time = titles.find({"endtime"});
  const auto end_x = titles.find({"endx"});
  const auto end_y = titles.find({"endy"});
  if (columns.is_timed && end_time && end_x && end_y)
    columns.step_end = {*end_time, *end_x, *end_y};
  if (titles.find({"active"})) columns.room = titles.find({"location"});
  const bool is_vadere = titles.find({"pedestrianid"}) && titles.find({"simtime", "timestep"});
  const bool is_crowdit = titles.find({"pedid"}) && titles.find({"posx"}) && columns.is_timed;
  if (!columns.unit && (is_vadere || is_crowdit)) columns.unit = LengthUnit::metres;
  return columns;
}

}  // namespace vrimmel
