// GeoJSON as in RFC 7946, and with the "crs" member of the 2008 specification.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "files/text_file.hpp"
#include "plans/formats.hpp"

namespace vrimmel::plans {
namespace {

using Json = nlohmann::json;

/// Checks the limits before parsing, which takes many times the text's size in memory.
void check_size(std::string_view text) {
  constexpr size_t kValuesPerVertex = 4;
  VertexBudget budget;
  int depth = 0;
  size_t values = 0;
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) {
      i += c == '\\' ? 1 : 0;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == '[' || c == '{' || c == ',') {
      if (c != ',' && ++depth > kDeepestNesting)
        throw ShapeError(fmt::format("brackets are nested more than {} deep", kDeepestNesting));
      if (c == '[' || ++values % kValuesPerVertex == 0) budget.spend(1);
    }
  }
}

Json parse(std::string_view text, const std::string& file) {
  check_size(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);
    throw InputError(
        {file}, fmt::format("this is not valid JSON ({}). Is it cut off? Export it again",
                            reason.substr(0, std::min(reason.find("; last read"), size_t{200}))));
  }
}

/// Returns JSON null if the object has no such member.
const Json& member(const Json& object, const char* key) {
  static const Json kNone;
  const auto found = object.find(key);
  return found == object.end() ? kNone : *found;
}

std::string written(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (!value.is_array()) return value.dump();
  std::string list;  // Joined by ";", as in OpenStreetMap.
  for (const Json& item : value) list.append(list.empty() ? "" : ";").append(written(item));
  return list;
}

void add_properties(const Json& object, Properties& properties) {
  if (!object.is_object()) return;
  for (const auto& [key, value] : object.items()) {
    if (key == "tags") add_properties(value, properties);
    if (!value.is_null() && !value.is_object()) properties[key] = written(value);
  }
}

std::span<const Json> list(const Json& value) {
  if (value.is_array()) return value.get_ref<const Json::array_t&>();
  throw ShapeError(fmt::format("{} stands where a list belongs", excerpt(value.dump())));
}

Coordinates point_in(const Json& value) {
  if (value.is_array() && value.size() >= 2 && value[0].is_number() && value[1].is_number())
    return {value[0].get<double>(), value[1].get<double>()};
  throw ShapeError(
      fmt::format("{} is no position. Write one as [longitude, latitude]", excerpt(value.dump())));
}

Ring line_in(const Json& value) {
  Ring line;
  for (const Json& point : list(value)) line.push_back(point_in(point));
  return line;
}

void add_polygon(const Json& rings, Feature& feature) {
  Outline outline;
  for (const Json& drawn : list(rings)) {
    Ring& ring = &drawn == &rings.front() ? outline.outer : outline.holes.emplace_back();
    ring = line_in(drawn);
    if (!ring.empty() && !(ring.front() == ring.back())) ring.push_back(ring.front());
  }
  std::erase_if(outline.holes, [](const Ring& hole) { return hole.size() < 4; });
  if (outline.outer.size() >= 4) feature.areas.push_back(std::move(outline));
}

void add_geometry(const Json& geometry, Feature& feature) {
  if (geometry.is_null()) return;
  const std::string type = written(member(geometry, "type"));
  if (type == "GeometryCollection") {
    for (const Json& part : list(member(geometry, "geometries"))) add_geometry(part, feature);
    return;
  }
  const std::string_view multi = type.starts_with("Multi") ? "Multi" : "";
  const std::string_view kind = std::string_view(type).substr(multi.size());
  if (kind != "Point" && kind != "LineString" && kind != "Polygon") {
    throw ShapeError(
        fmt::format("its \"type\" is {}, which GeoJSON does not have. Export it as "
                    "GeoJSON",
                    excerpt(type)));
  }
  const auto add = [&](const Json& coordinates) {
    if (list(coordinates).empty()) return;
    if (kind == "Polygon") return add_polygon(coordinates, feature);
    if (kind == "Point") return feature.points.push_back(point_in(coordinates));
    if (coordinates.size() > 1) feature.lines.push_back(line_in(coordinates));
  };
  if (multi.empty()) return add(member(geometry, "coordinates"));
  for (const Json& part : list(member(geometry, "coordinates"))) add(part);
}

Feature feature_in(const Json& object) {
  Feature feature;
  const bool is_bare = member(object, "type") != "Feature";
  add_properties(member(object, "properties"), feature.properties);
  // IMDF puts a feature's kind beside its properties, and refers to levels by their ids.
  if (const Json& kind = member(object, "feature_type"); kind.is_string()) {
    feature.properties["feature_type"] = written(kind);
    feature.properties["id"] = written(member(object, "id"));
  }
  add_geometry(is_bare ? object : member(object, "geometry"), feature);
  return feature;
}

/// Takes the "crs" of a collection, a feature or a geometry. All must agree.
void note_crs(const Json& object, Features& features) {
  const Json& crs = member(object, "crs");
  if (crs.is_null()) return;
  const Json& properties = member(crs, "properties");
  const Json& code = member(properties, "code");
  const Json& named = crs.is_string() ? crs : member(properties, "name");
  if (code.is_null() && named.is_null()) {
    throw ShapeError(
        fmt::format("its \"crs\" is {}, which names no coordinate system. Export it in "
                    "longitude and latitude",
                    excerpt(crs.dump())));
  }
  const std::string name = named.is_null() ? "EPSG:" + written(code) : written(named);
  if (!features.crs.empty() && features.crs != name) {
    throw ShapeError(fmt::format("it mixes the coordinate systems {} and {}. Export it in one",
                                 excerpt(features.crs), excerpt(name)));
  }
  features.crs = name;
}

void add_feature(const Json& object, Features& features) {
  note_crs(object, features);
  note_crs(member(object, "geometry"), features);
  features.all.push_back(feature_in(object));
}

}  // namespace

Features read_geojson(std::string_view text, const std::string& file) {
  const Json root = parse(text, file);
  Features features{.format = Format::geojson};
  if (member(root, "type") != "FeatureCollection") {
    add_feature(root, features);
    return features;
  }
  note_crs(root, features);
  for (const Json& object : list(member(root, "features"))) {
    try {
      add_feature(object, features);
    } catch (const ShapeError& error) {
      throw ShapeError(fmt::format("feature {}: {}", features.all.size() + 1, error.what()));
    }
  }
  return features;
}

}  // namespace vrimmel::plans
