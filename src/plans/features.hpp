// A plan file's contents in its own coordinates, before they are classified as floor or walls.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "geometry/shape.hpp"

namespace vrimmel::plans {

enum class Format : std::uint8_t { wkt, dxf, geojson, osm };

using Properties = std::map<std::string, std::string, std::less<>>;

/// What part of a drawing's layer a feature is. Maps have only `content`.
enum class Part : std::uint8_t {
  content,
  hidden,        ///< On a layer that is frozen or off.
  door_symbol,   ///< The leaves and swings of doors, which are not walls.
  sheet,         ///< The frame and the title block.
  likely_sheet,  ///< A rectangle around the drawing that has no mark of a frame but its place.
};

/// A layer of a drawing, a part of a WKT collection, or a feature of a map.
struct Feature {
  Properties properties;
  std::vector<Outline> areas = {};
  std::vector<Ring> lines = {};  ///< Open or closed.
  std::vector<Coordinates> points = {};
  double line_width = 0.0;
  std::string unread = {};                 ///< Describes any part that could not be read.
  std::set<std::string> doubts = {};       ///< Warnings to give if it is selected.
  std::set<std::string> inserted_on = {};  ///< Layers of enclosing INSERTs, case folded.
  Part part = Part::content;
  bool is_only_blocks = false;  ///< All of it comes from blocks, as furniture does.
  /// Each runs along a wall from one jamb to the other. A door swings to its left.
  std::vector<Ring> doorways = {};

  bool is_drawn() const { return !areas.empty() || !lines.empty(); }
  /// Empty if the feature lacks that property.
  std::string_view value_of(std::string_view key) const {
    const auto found = properties.find(key);
    return found == properties.end() ? std::string_view() : found->second;
  }
};

/// The property that holds the name of a layer or the number of a part.
inline constexpr std::string_view kLayer = "layer";
/// The property that holds a layer's or part's JuPedSim role: "walkablearea", "exits" and so on.
inline constexpr std::string_view kRole = "role";

struct Features {
  Format format = Format::wkt;
  std::vector<Feature> all = {};
  std::optional<double> metres_per_unit = {};  ///< As the file declares it.
  std::string crs = {};                        ///< As the file declares it.
  std::optional<Bounds> bounds = {};           ///< The bounds of a map extract.
  std::vector<double> door_widths = {};        ///< Of a drawing's door swings, in its own unit.
  std::set<std::string> missing_files = {};    ///< A drawing's external references.
  bool is_imdf = false;

  /// A map's features are selected by their properties, and other files' by name.
  bool is_map() const { return format == Format::geojson || format == Format::osm; }
};

template <class Drawn, class Visit>
void for_each_point(Drawn& drawn, Visit visit) {
  const auto visit_all = [&](auto& points) {
    for (auto& point : points) visit(point);
  };
  for (auto& area : drawn.areas) {
    visit_all(area.outer);
    for (auto& hole : area.holes) visit_all(hole);
  }
  for (auto& line : drawn.lines) visit_all(line);
  visit_all(drawn.points);
}

using Chosen = std::vector<const Feature*>;

inline Bounds extent_of(const Chosen& chosen) {
  Bounds bounds;
  for (const Feature* feature : chosen)
    for_each_point(*feature, [&](Coordinates point) { bounds.include(point); });
  return bounds;
}

}  // namespace vrimmel::plans
