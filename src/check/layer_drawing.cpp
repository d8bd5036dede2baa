#include "check/layer_drawing.hpp"

#include <fmt/format.h>

#include "draw/plan_canvas.hpp"
#include "files/text_file.hpp"
#include "plans/formats.hpp"
#include "plans/selector.hpp"
#include "plans/tracing.hpp"

namespace vrimmel {
namespace {

constexpr std::array<std::string_view, 12> kLayerColours{
    "#1f77b4", "#d62728", "#2ca02c", "#9467bd", "#ff7f0e", "#17becf",
    "#8c564b", "#e377c2", "#9a9a1a", "#000000", "#6baed6", "#b0b0b0"};

using NamedLayer = std::pair<std::string, plans::Chosen>;

/// A map's levels stand for layers. The largest come first.
std::vector<NamedLayer> layers_in(const plans::Features& features) {
  std::map<std::string, plans::Chosen> by_name;
  for (const plans::Feature& feature : features.all) {
    if (!feature.is_drawn() || feature.part == plans::Part::hidden) continue;
    by_name[features.is_map() ? fmt::format("level {}", plans::levels_of(feature).front().first)
                              : excerpt(feature.value_of(plans::kLayer))]
        .push_back(&feature);
  }
  std::vector<std::pair<double, NamedLayer>> ranked;
  ranked.reserve(by_name.size());
  for (const auto& layer : by_name)
    ranked.emplace_back(-plans::extent_of(layer.second).area(), layer);
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  std::vector<NamedLayer> layers;
  layers.reserve(ranked.size());
  for (auto& entry : ranked) layers.push_back(std::move(entry.second));
  return layers;
}

}  // namespace

std::string draw_layers(const plans::Source& source) {
  if (source.file.empty() || plans::is_raster(source.file)) return {};
  plans::Parsed parsed;
  try {
    parsed = plans::parse_file(source);
  } catch (const std::runtime_error&) {
    return {};
  }
  const std::vector<NamedLayer> layers = layers_in(parsed.features);
  plans::Chosen all;
  for (const NamedLayer& layer : layers)
    all.insert(all.end(), layer.second.begin(), layer.second.end());
  const Bounds box = plans::extent_of(all);
  if (!(box.area() > 0.0)) return {};
  PlanCanvas svg(with_margin(box, 0.03), false);
  for (size_t i = 0; i < layers.size(); ++i) {
    const size_t colour = std::min(i, kLayerColours.size() - 1);
    const bool is_shared =
        colour + 1 == kLayerColours.size() && layers.size() > kLayerColours.size();
    svg.begin(fmt::format("layer-{}", i + 1), stroked(kLayerColours.at(colour), 1.0));
    svg.add_key(kLayerColours.at(colour), is_shared ? "others" : layers[i].first);
    for (const plans::Feature* feature : layers[i].second) {
      svg.add_outlines(feature->areas);
      for (const Ring& line : feature->lines) svg.add_line(line);
    }
  }
  return std::move(svg).finish(fmt::format(
      "{}: from ({:.9g}, {:.9g}) to ({:.9g}, {:.9g}) in its own coordinates",
      excerpt(source.file.filename().string()), box.low.x, box.low.y, box.high.x, box.high.y));
}

}  // namespace vrimmel
