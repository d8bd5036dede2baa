#include "plans/contents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

#include "files/text_file.hpp"
#include "geometry/linework.hpp"

namespace vrimmel::plans {
namespace {

constexpr size_t kMostListed = 40;

std::string joined(std::vector<std::string> entries) {
  if (entries.size() > kMostListed) {
    entries[kMostListed - 1] = fmt::format("and {} more", entries.size() - kMostListed + 1);
    entries.resize(kMostListed);
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

/// Names every layer, with the start that several share written once, as in "A-WALL-{FULL, PRHT}".
std::string grouped(const std::vector<std::string_view>& names) {
  std::map<std::string_view, std::vector<std::string_view>> by_start;
  for (const std::string_view name : names) {
    const size_t split = name.find_last_of("-_ |$") + 1;
    by_start[name.substr(0, split)].push_back(name.substr(split));
  }
  std::vector<std::string> groups;
  for (const auto& [start, ends] : by_start) {
    const bool is_plain = start.empty() || ends.size() == 1;
    groups.push_back(fmt::format("{}{}{}{}", start, is_plain ? "" : "{", fmt::join(ends, ", "),
                                 is_plain ? "" : "}"));
  }
  std::string text = fmt::format("{}", fmt::join(groups, ", "));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

Contents layers_of(const Chosen& features, Format format) {
  std::map<std::pair<size_t, std::string_view>, Chosen> layers;
  for (const Feature* feature : features) {
    const std::string_view name = feature->value_of(kLayer);
    layers[{format == Format::wkt ? name.size() : 0, name}].push_back(feature);
  }
  std::vector<std::string> entries;
  std::vector<std::string_view> names;
  Contents contents{.listing = {}, .example = {}, .kinds = layers.size()};
  for (const auto& [key, members] : layers) {
    entries.push_back(fmt::format("\"{}\" ({})", excerpt(key.second), shapes_in(members)));
    names.push_back(key.second);
    if (contents.example.empty() || lower_case(key.second).find("floor") != std::string::npos)
      contents.example = key.second;
  }
  contents.listing = fmt::format(
      "the {}{} {}", format == Format::wkt ? "part" : "layer", entries.size() == 1 ? "" : "s",
      format == Format::dxf && names.size() > kMostListed ? grouped(names) : joined(entries));
  return contents;
}

/// Whether the property identifies a single feature, rather than describing its kind.
bool is_label(const std::string& key) {
  const std::string lower = lower_case(key);
  for (const std::string_view label : {"id", "@id", "fid", "osm_id", "objectid", "level"}) {
    if (lower == label) return true;
  }
  return lower.starts_with("shape_") || lower.starts_with("addr:");
}

Contents properties_of(const Chosen& features) {
  static constexpr std::array<std::string_view, 11> kTelling{
      "indoor", "building", "barrier", "highway", "railway", "landuse",
      "type",   "kind",     "use",     "layer",   "category"};
  std::map<std::pair<std::string_view, std::string_view>, size_t> counts;
  std::set<Properties> kinds;
  for (const Feature* feature : features) {
    for (const auto& [key, value] : feature->properties) {
      if (!is_label(key)) ++counts[{key, value}];
    }
    if (kinds.size() > 1) continue;
    Properties kind = feature->properties;
    std::erase_if(kind, [](const auto& property) { return is_label(property.first); });
    kinds.insert(std::move(kind));
  }
  if (counts.empty()) return {shapes_in(features) + " with no properties", "*", kinds.size()};

  std::vector<std::pair<std::pair<std::string_view, std::string_view>, size_t>> ranked(
      counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater<>(), [](const auto& entry) {
    return std::pair(std::ranges::count(kTelling, entry.first.first), entry.second);
  });
  std::vector<std::string> entries;
  entries.reserve(ranked.size());
  for (const auto& [property, count] : ranked) {
    entries.push_back(
        fmt::format("{}={} ({})", excerpt(property.first), excerpt(property.second), count));
  }
  return {fmt::format("{}, with {}", shapes_in(features), joined(entries)),
          fmt::format("{}={}", ranked[0].first.first, ranked[0].first.second), kinds.size()};
}

}  // namespace

Contents contents_of(const Chosen& features, Format format) {
  if (features.empty()) return {"nothing that is drawn", "*", 0};
  return format == Format::wkt || format == Format::dxf ? layers_of(features, format)
                                                        : properties_of(features);
}

std::string shapes_in(const Chosen& features) {
  size_t outlines = 0;
  size_t lines = 0;
  size_t points = 0;
  for (const Feature* feature : features) {
    const size_t closed = std::ranges::count_if(feature->lines, is_closed);
    outlines += feature->areas.size() + closed;
    lines += feature->lines.size() - closed;
    points += feature->points.size();
  }
  std::vector<std::string> parts;
  if (outlines > 0) parts.push_back(counted(outlines, "outline"));
  if (lines > 0) parts.push_back(counted(lines, "line"));
  if (points > 0) parts.push_back(counted(points, "point"));
  return parts.empty() ? "nothing that can be read" : joined(parts);
}

std::string place_text(Coordinates metres) {
  return fmt::format("({}, {})", std::round(100.0 * metres.x) / 100.0 + 0.0,
                     std::round(100.0 * metres.y) / 100.0 + 0.0);
}

}  // namespace vrimmel::plans
