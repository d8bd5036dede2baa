// Converts OpenStreetMap elements to points, lines and areas.
#include <fmt/format.h>

#include <utility>

#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "plans/formats.hpp"
#include "plans/osm_elements.hpp"

namespace vrimmel::plans {
namespace osm {
namespace {

/// A closed way is an area, unless its tags mark a linear feature such as a fence or a road.
bool is_area(const Feature& feature) {
  if (const std::string_view said = feature.value_of("area"); !said.empty()) return said != "no";
  const auto has = [&](std::string_view key) { return feature.properties.contains(key); };
  return has("building") || (has("indoor") && feature.value_of("indoor") != "wall") ||
         feature.value_of("railway") == "platform" ||
         !(has("barrier") || has("highway") || has("railway") || has("indoor"));
}

class Assembler {
 public:
  explicit Assembler(const Elements& elements) : elements_(elements) {
    for (const Way& way : elements.ways) ways_[way.id] = &way;
  }

  Feature feature_of(const Way& way) {
    Feature feature{way.tags};
    Ring run;
    const auto end_run = [&] {
      if (run.size() > 1) feature.lines.push_back(run);
      run.clear();
    };
    for (const Id id : way.nodes) {
      if (const auto node = elements_.nodes.find(id); node != elements_.nodes.end()) {
        run.push_back(node->second);
      } else {
        feature.unread = fmt::format("way {}, some of whose nodes are not in the file", way.id);
        end_run();
      }
    }
    if (feature.unread.empty() && is_closed(run) && is_area(feature)) {
      feature.areas.push_back({std::exchange(run, {}), {}});
    }
    end_run();
    return feature;
  }

  Feature feature_of(const Relation& relation) {
    Feature feature{relation.tags};
    const std::vector<Ring> holes = rings_of(relation.inner_ways, feature);
    std::vector<Bounds> hole_boxes;
    hole_boxes.reserve(holes.size());
    for (const Ring& hole : holes) hole_boxes.push_back(bounds_around(hole));
    for (Ring& outer : rings_of(relation.outer_ways, feature)) {
      const Bounds box = bounds_around(outer);
      Outline& outline = feature.areas.emplace_back(Outline{std::move(outer), {}});
      for (size_t i = 0; i < holes.size(); ++i) {
        // Use only holes within this ring's box, or a lake would erase its own island.
        const Coordinates below = hole_boxes[i].low - box.low;
        const Coordinates above = box.high - hole_boxes[i].high;
        const bool is_within = std::min({below.x, below.y, above.x, above.y}) >= 0.0;
        budget_.spend(is_within ? holes[i].size() : 1);
        if (is_within) outline.holes.push_back(holes[i]);
      }
    }
    return feature;
  }

 private:
  /// Joins ways end to end.
  std::vector<Ring> rings_of(const std::vector<Id>& members, Feature& feature) {
    std::multimap<Id, const Way*> by_end;
    for (const Id id : members) {
      const auto way = ways_.find(id);
      if (way == ways_.end() || way->second->nodes.size() < 2) {
        feature.unread = fmt::format("a multipolygon whose way {} is not in the file", id);
        continue;
      }
      budget_.spend(way->second->nodes.size());
      by_end.emplace(way->second->nodes.front(), way->second);
      by_end.emplace(way->second->nodes.back(), way->second);
    }
    std::vector<Ring> rings;
    while (!by_end.empty()) {
      const Id first_way = by_end.begin()->second->id;
      Feature joined = feature_of({first_way, follow(by_end), {{"area", "yes"}}});
      if (!joined.areas.empty()) {
        rings.push_back(std::move(joined.areas.front().outer));
      } else if (feature.unread.empty()) {
        feature.unread = fmt::format("a multipolygon that does not close at way {}", first_way);
      }
    }
    return rings;
  }

  /// Chains ways end to end into one list of nodes, and removes them from `by_end`.
  std::vector<Id> follow(std::multimap<Id, const Way*>& by_end) {
    std::vector<Id> nodes{by_end.begin()->first};
    for (auto next = by_end.begin(); next != by_end.end(); next = by_end.find(nodes.back())) {
      const Way* way = next->second;
      by_end.erase(next);
      if (way->nodes.front() == nodes.back()) {
        nodes.insert(nodes.end(), way->nodes.begin() + 1, way->nodes.end());
      } else {
        nodes.insert(nodes.end(), way->nodes.rbegin() + 1, way->nodes.rend());
      }
      auto other_end = by_end.lower_bound(nodes.back());
      for (; other_end->second != way; ++other_end) budget_.spend(1);
      by_end.erase(other_end);
      if (nodes.back() == nodes.front()) break;
    }
    return nodes;
  }

  const Elements& elements_;
  std::unordered_map<Id, const Way*> ways_;
  VertexBudget budget_;
};

}  // namespace
}  // namespace osm

Features read_osm(std::string_view text, const std::string& file) {
  constexpr int kWgs84 = 4326;
  osm::Elements elements = osm::elements_in(text, file);
  Features features{Format::osm, std::move(elements.tagged_nodes), {}, kWgs84, elements.bounds};
  osm::Assembler assembler(elements);
  for (const osm::Way& way : elements.ways) {
    if (!way.tags.empty()) features.all.push_back(assembler.feature_of(way));
  }
  for (const osm::Relation& relation : elements.relations) {
    const auto type = relation.tags.find("type");
    if (type != relation.tags.end() && type->second == "multipolygon")
      features.all.push_back(assembler.feature_of(relation));
  }
  return features;
}

}  // namespace vrimmel::plans
