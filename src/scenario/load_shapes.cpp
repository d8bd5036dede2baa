#include "scenario/load_shapes.hpp"

#include "files/text_file.hpp"
#include "scenario/given_shape.hpp"
#include "scenario/limits.hpp"
#include "scenario/messages.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel {
namespace {

std::optional<Selection> selection_at(const Entry& table, std::string_view key) {
  const std::optional<Entry> entry = table.find(key);
  if (!entry) return std::nullopt;
  return entry->names("a layer or a property in quotes, or a list of them");
}

std::vector<Position> corners_in(const Entry& entry) {
  constexpr std::string_view kExpected = "a list of corners, as in [0, 0, 40, 25] for a box";
  const std::vector<Entry> items = entry.list(kExpected);
  const bool is_flat = !items.empty() && items.front().is_number();
  if (items.empty() || (is_flat && items.size() % 2 != 0)) throw entry.is_not(kExpected);
  std::vector<Position> corners;
  for (size_t i = 0; i < items.size(); i += is_flat ? 2 : 1)
    corners.push_back(is_flat ? Position{items[i].number(), items[i + 1].number()}
                              : items[i].point());
  return corners;
}

PlanOptions options_in(const Entry& table) {
  table.expect_keys({"file", "select", "obstacles", "walls", "openings", "level", "unit", "scale",
                     "width", "wall_thickness", "tolerance", "piece", "origin", "crop"});
  PlanOptions options{selection_at(table, "select"), selection_at(table, "obstacles"),
                      selection_at(table, "walls"), selection_at(table, "openings")};
  table.read("level", options.level);
  table.read("scale", options.scale);
  table.read("width", options.width);
  table.read("wall_thickness", options.wall_thickness);
  table.read("tolerance", options.tolerance);
  if (const auto unit = table.find("unit"))
    options.unit = static_cast<PlanUnit>(unit->choice(plans::kUnitNames));
  if (const auto piece = table.find("piece")) options.piece = piece->whole_number(1, INT32_MAX);
  if (const auto origin = table.find("origin")) options.origin = origin->point();
  if (const auto crop = table.find("crop")) options.crop = corners_in(*crop);
  return options;
}

plans::Source source_named(const std::string& text, const std::filesystem::path& folder,
                           const Location& where) {
  if (trimmed(text).empty()) throw InputError(where, "a shape is empty. Give WKT text or a file");
  return {is_wkt_text(text, folder) ? std::filesystem::path() : folder / text, text, {}, where};
}

plans::Source source_of(const Entry& entry, const std::filesystem::path& folder) {
  if (entry.is_list())
    throw entry.is_not("a shape. Give WKT or a file or, from Python, one of Shapely's");
  if (!entry.is_table()) return source_named(entry.text(), folder, entry.location());
  const PlanOptions options = options_in(entry);
  const std::string name = entry.require("file", R"(file = "plan.dxf")").text();
  return {folder / name, name, options, entry.location()};
}

}  // namespace

plans::Source ShapeReader::source_in(const Entry& entry) {
  plans::Source source = source_of(entry, folder_);
  if (is_cell_map(source.file) && !source.options.scale) source.options.scale = scale_;
  if (!source.file.empty()) scenario_.files.push_back(source.file);
  return source;
}

std::string floor_in(const Entry& table) {
  const std::optional<Entry> floor = table.find("floor");
  return floor ? floor->text() : "";
}

std::optional<double> ShapeReader::read_ground(const Entry& table, Area& walkable,
                                               std::vector<Area>& obstacles) {
  const std::optional<Entry> given_scale = table.find("scale");
  table.read("scale", scale_);
  if (const auto fault = range_fault("scale", scale_.value_or(1.0), kCellRange);
      fault && given_scale)
    throw InputError(given_scale->location(), *fault);
  const plans::Source source =
      source_in(table.require("walkable", "WKT text, or the name of a plan's file"));
  std::optional<double> scale;
  if (is_cell_map(source.file)) scale = source.options.scale.value_or(1.0);
  if (given_scale && !scale)
    throw given_scale->is_not("of any use, because the plan is no map or image. Remove it");
  walkable = reader_.plan(source);
  const auto listed = table.find("obstacles");
  if (!listed) return scale;
  const bool is_one = listed->is_text() || listed->is_table();
  for (const Entry& obstacle : is_one ? std::vector{*listed} : listed->list("a list of shapes"))
    obstacles.push_back(area(obstacle));
  return scale;
}

void ShapeReader::read_geometry(const Entry& table) {
  table.expect_keys({"walkable", "obstacles", "scale"});
  scenario_.scale = read_ground(table, scenario_.walkable, scenario_.obstacles);
}

void ShapeReader::read_floor(const Entry& table, Floor& floor) {
  read_ground(table, floor.walkable, floor.obstacles);
}

Area ShapeReader::area_in(const Entry& table, plans::Purpose purpose) {
  Area found = area(table.require("area", "area = \"POLYGON (...)\""), purpose);
  found.floor = floor_in(table);
  return found;
}

Line ShapeReader::line_in(const Entry& table) {
  Line found = line(table.require("line", "line = \"LINESTRING (0 0, 0 2)\""));
  found.floor = floor_in(table);
  return found;
}

Area ShapeReader::area(const Entry& entry, plans::Purpose purpose) {
  return reader_.area(source_in(entry), purpose);
}

Line ShapeReader::line(const Entry& entry) {
  return reader_.line(source_in(entry));
}

plans::Source shape_given_as(const std::string& text, const std::string& flag) {
  std::error_code ignored;
  if (!text.starts_with('{') || std::filesystem::exists(text, ignored))
    return source_named(text, {}, {flag});
  Origins origins;
  const toml::table root = parse_toml("shape = " + text, flag);
  return source_of(Entry(root, "", origins).require("shape", ""), {});
}

}  // namespace vrimmel
