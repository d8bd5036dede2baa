// Apple's Indoor Mapping Data Format: a folder with one GeoJSON file for each kind of feature.
#include <fmt/format.h>

#include "files/text_file.hpp"
#include "plans/formats.hpp"
#include "plans/selector.hpp"

namespace vrimmel::plans {
namespace {

bool is_of_type(const Feature& feature, std::string_view type) {
  return feature.value_of("feature_type") == type;
}

void add_sibling_files(Features& features, const std::filesystem::path& file) {
  for (const std::string type : {"level", "unit", "opening", "fixture", "kiosk"}) {
    const std::filesystem::path sibling = file.parent_path() / (type + ".geojson");
    const auto is_known = [&](const Feature& one) { return is_of_type(one, type); };
    std::error_code ignored;
    if (std::ranges::any_of(features.all, is_known) ||
        !std::filesystem::is_regular_file(sibling, ignored))
      continue;
    try {
      std::ranges::move(read_geojson(read_text_file(sibling), sibling.string()).all,
                        std::back_inserter(features.all));
    } catch (const ShapeError& error) {
      throw InputError({sibling.string()}, error.what());
    }
  }
}

/// Replaces each reference to a level by its number.
void number_levels(Features& features) {
  std::map<std::string, std::string, std::less<>> ordinals;
  for (Feature& feature : features.all) {
    if (!is_of_type(feature, "level") || feature.value_of("ordinal").empty()) continue;
    ordinals.emplace(feature.value_of("id"), feature.value_of("ordinal"));
    feature.properties["level"] = feature.properties["ordinal"];
  }
  std::set<std::string> unknown;
  for (Feature& feature : features.all) {
    const std::string id(feature.value_of("level_id"));
    if (const auto ordinal = ordinals.find(id); ordinal != ordinals.end()) {
      feature.properties["level"] = ordinal->second;
    } else if (id.size() < 4 && id.find_first_not_of("-0123456789") == std::string::npos) {
      if (!id.empty()) feature.properties.try_emplace("level", id);
    } else if (feature.value_of("level").empty()) {
      unknown.insert(id);
    }
  }
  if (unknown.size() + std::min<size_t>(ordinals.size(), 1) < 2 || unknown.empty()) return;
  throw ShapeError(fmt::format(
      "it has several levels, and no number is known for the level \"{}\". Put the map's "
      "level.geojson into the same folder",
      excerpt(*unknown.begin())));
}

}  // namespace

void complete_indoor_map(Features& features, const std::filesystem::path& file) {
  const auto has = [&](std::string_view type) {
    return std::ranges::any_of(features.all,
                               [&](const Feature& one) { return is_of_type(one, type); });
  };
  if (has("unit") || has("level") || has("opening")) add_sibling_files(features, file);
  number_levels(features);
  features.is_imdf = has("unit");
  for (Feature& feature : features.all) {
    if (is_of_type(feature, "opening")) feature.doorways = feature.lines;
  }
}

}  // namespace vrimmel::plans
