#include "plans/candidates.hpp"

#include "plans/contents.hpp"
#include "plans/layer_names.hpp"
#include "plans/selector.hpp"

namespace vrimmel::plans {
namespace {

struct LayerSummary {
  std::string name;
  LayerKind kind = LayerKind::unknown;
  Bounds box = {};
  size_t vertices = 0;
  bool is_only_blocks = true;
};

/// The largest come first.
std::vector<LayerSummary> summaries_of(const Chosen& features) {
  std::map<std::string_view, LayerSummary> by_name;
  for (const Feature* feature : features) {
    if (feature->part != Part::content || !feature->is_drawn()) continue;
    LayerSummary& layer = by_name[feature->value_of(kLayer)];
    layer.name = feature->value_of(kLayer);
    layer.kind = kind_of_layer(layer.name);
    layer.is_only_blocks = layer.is_only_blocks && feature->is_only_blocks;
    for_each_point(*feature, [&](Coordinates point) {
      layer.box.include(point);
      ++layer.vertices;
    });
  }
  std::vector<LayerSummary> layers;
  layers.reserve(by_name.size());
  for (auto& [name, layer] : by_name) layers.push_back(std::move(layer));
  std::ranges::stable_sort(layers, std::greater<>(),
                           [](const auto& one) { return one.box.area(); });
  return layers;
}

std::vector<PlanOptions> likely_layers(const Chosen& features) {
  constexpr size_t kMostFurniture = 20'000;  // Vertices. More is a rendering, and not outlines.
  constexpr size_t kMostUnnamed = 4;
  const std::vector<LayerSummary> layers = summaries_of(features);
  const auto named = [&](std::initializer_list<LayerKind> kinds) -> std::optional<Selection> {
    Selection names;
    for (const LayerSummary& layer : layers) {
      if (std::ranges::count(kinds, layer.kind) > 0) names.push_back(layer.name);
    }
    std::ranges::sort(names);
    return names.empty() ? std::nullopt : std::optional(names);
  };
  size_t furniture = 0;
  for (const LayerSummary& layer : layers)
    furniture += layer.kind == LayerKind::furniture ? layer.vertices : 0;
  const auto floors = named({LayerKind::floor});
  const auto walls = named({LayerKind::wall});
  const auto columns = named({LayerKind::column});
  const auto solids =
      furniture <= kMostFurniture ? named({LayerKind::column, LayerKind::furniture}) : columns;

  std::vector<PlanOptions> candidates;
  // A floor layer may hold only a detail, such as a doormat.
  const auto is_whole_floor = [&](const LayerSummary& layer) {
    return layer.kind == LayerKind::floor && std::ranges::none_of(layers, [&](const auto& other) {
             return other.kind == LayerKind::wall && other.box.area() > 50.0 * layer.box.area();
           });
  };
  if (std::ranges::any_of(layers, is_whole_floor))
    candidates.push_back({.select = floors, .obstacles = solids, .walls = walls});
  if (walls) candidates.push_back({.obstacles = solids, .walls = walls});
  if (walls && solids != columns) candidates.push_back({.obstacles = columns, .walls = walls});
  size_t unnamed = 0;
  for (const LayerSummary& layer : layers) {
    if (layer.kind != LayerKind::unknown || ++unnamed > kMostUnnamed) continue;
    candidates.push_back({.select = Selection{layer.name}, .obstacles = solids, .walls = walls});
    Selection with_it = walls.value_or(Selection{});
    with_it.push_back(layer.name);
    candidates.push_back({.obstacles = columns, .walls = with_it});
  }
  candidates.push_back({.walls = Selection{"*"}});
  return candidates;
}

}  // namespace

bool may_be_structure(const Feature& layer) {
  const LayerKind kind = kind_of_layer(layer.value_of(kLayer));
  return layer.part == Part::content && kind != LayerKind::annotation && kind != LayerKind::door &&
         kind != LayerKind::furniture;
}

std::vector<PlanOptions> likely_selections(const Chosen& features, Format format, Purpose purpose) {
  if (format == Format::dxf && purpose == Purpose::plan) return likely_layers(features);
  Chosen outlined = features;
  std::erase_if(outlined, [](const Feature* one) { return one->areas.empty(); });
  const bool needs_area = purpose != Purpose::line && !outlined.empty();
  PlanOptions first{.select =
                        Selection{contents_of(needs_area ? outlined : features, format).example}};
  if (purpose == Purpose::plan && outlined.empty()) first.width = 2.0;
  return {first, {.select = Selection{"*"}}};
}

std::vector<PlanOptions> likely_levels(const Chosen& features) {
  constexpr size_t kMost = 8;
  std::vector<PlanOptions> candidates;
  for (const double level : levels_from_the_ground(features)) {
    if (candidates.size() < kMost) candidates.push_back({.level = level});
  }
  return candidates;
}

}  // namespace vrimmel::plans
