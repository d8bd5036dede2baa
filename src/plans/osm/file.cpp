// Converts OpenStreetMap's nodes, ways and relations to points, lines and areas, with libosmium.
#include <fmt/format.h>

#include <osmium/area/assembler.hpp>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>
#include <unordered_map>

#include "files/byte_source.hpp"
#include "files/input_files.hpp"
#include "files/text_file.hpp"
#include "geometry/linework.hpp"
#include "plans/crs.hpp"
#include "plans/formats.hpp"
#include "plans/osm/dialects.hpp"

namespace vrimmel::plans {
namespace osm {
namespace {

using osmium::memory::Buffer;

Coordinates degrees_of(const osmium::Location& location) {
  return {location.lon(), location.lat()};
}

/// A closed way is an area, unless its tags mark a linear feature such as a fence or a road.
bool is_area(const osmium::TagList& tags) {
  if (const char* said = tags["area"]) return std::string_view(said) != "no";
  const auto has = [&](const char* key) { return tags.has_key(key); };
  return has("building") || (has("indoor") && !tags.has_tag("indoor", "wall")) ||
         tags.has_tag("railway", "platform") ||
         !(has("barrier") || has("highway") || has("railway") || has("indoor"));
}

Ring ring_of(const osmium::NodeRefList& nodes) {
  Ring ring;
  for (const osmium::NodeRef& node : nodes) ring.push_back(degrees_of(node.location()));
  return ring;
}

/// The pieces of a way whose nodes are all in the file.
std::vector<Ring> located_runs(const osmium::Way& way) {
  std::vector<Ring> runs(1);
  for (const osmium::NodeRef& node : way.nodes()) {
    if (node.location().valid()) {
      runs.back().push_back(degrees_of(node.location()));
    } else if (!runs.back().empty()) {
      runs.emplace_back();
    }
  }
  std::erase_if(runs, [](const Ring& run) { return run.size() < 2; });
  return runs;
}

/// Holds all ways until the end, because Overpass may list them before their nodes.
class Collector {
 public:
  explicit Collector(const std::optional<Bounds>& crop) : crop_(crop) {
    osmium::builder::WayBuilder{empty_way_};
    empty_way_.commit();
  }

  void add(const Buffer& buffer) {
    constexpr size_t kMostNodes = 50'000'000;
    constexpr size_t kMostBytes = size_t{1} << 31U;
    for (const osmium::OSMObject& object : buffer.select<osmium::OSMObject>()) {
      if (!object.visible()) continue;
      if (object.type() == osmium::item_type::node) {
        add_node(static_cast<const osmium::Node&>(object));
      } else if (object.type() == osmium::item_type::way ||
                 object.tags().has_tag("type", "multipolygon")) {
        held_.push_back(object);
      }
    }
    if (nodes_.size() > kMostNodes || held_.committed() > kMostBytes)
      throw ShapeError("it has more than 50 million nodes, or as many ways. Use a smaller extract");
  }

  std::vector<Feature> features() && {
    std::ranges::stable_sort(nodes_, {}, &Node::first);
    for (osmium::Way& way : held_.select<osmium::Way>()) {
      locate(way);
      ways_.try_emplace(way.id(), &way);
      if (!way.tags().empty() && is_wanted(way.envelope())) add_way(way);
    }
    for (const osmium::Relation& relation : held_.select<osmium::Relation>())
      add_relation(relation);
    return std::move(features_);
  }

 private:
  using Node = std::pair<osmium::object_id_type, osmium::Location>;

  bool is_wanted(const osmium::Box& box) const {
    if (!crop_ || !box.valid()) return !crop_;
    return !crop_->within({degrees_of(box.bottom_left()), degrees_of(box.top_right())}).empty();
  }

  Feature& add_feature(const osmium::OSMObject& object, size_t vertices) {
    budget_.spend(vertices + object.tags().size());
    Feature& feature = features_.emplace_back();
    for (const osmium::Tag& tag : object.tags()) feature.properties.emplace(tag.key(), tag.value());
    return feature;
  }

  void add_node(const osmium::Node& node) {
    if (!node.location().valid()) {
      throw ShapeError(fmt::format(
          "node {} has no place on the Earth. Export the map again, with its nodes", node.id()));
    }
    nodes_.emplace_back(node.id(), node.location());
    if (!node.tags().empty() && is_wanted(osmium::Box().extend(node.location())))
      add_feature(node, 1).points.push_back(degrees_of(node.location()));
  }

  void locate(osmium::Way& way) const {
    for (osmium::NodeRef& node : way.nodes()) {
      if (node.location().valid()) continue;
      const auto found = std::ranges::lower_bound(nodes_, node.ref(), {}, &Node::first);
      if (found != nodes_.end() && found->first == node.ref()) node.set_location(found->second);
    }
  }

  void add_way(const osmium::Way& way) {
    Feature& feature = add_feature(way, way.nodes().size());
    Ring known;
    for (const osmium::NodeRef& node : way.nodes()) {
      if (node.location().valid()) known.push_back(degrees_of(node.location()));
    }
    const bool is_whole = known.size() == way.nodes().size();
    if (!is_whole)
      feature.unread = fmt::format("way {}, some of whose nodes are not in the file", way.id());
    // A building that the extract's edge cuts would, as a line, leave its inside walkable.
    const bool is_cut_building =
        !is_whole && known.size() > 2 && way.is_closed() && way.tags().has_key("building");
    if (is_cut_building && !is_closed(known)) known.push_back(known.front());
    if (is_closed(known) && (is_whole ? is_area(way.tags()) : is_cut_building)) {
      feature.areas.push_back({std::move(known), {}});
    } else {
      feature.lines = located_runs(way);
    }
  }

  void add_relation(const osmium::Relation& relation) {
    const auto is_located = [](const osmium::NodeRef& node) { return node.location().valid(); };
    std::vector<const osmium::Way*> members;
    std::string unread;
    osmium::Box box;
    size_t vertices = 0;
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.type() != osmium::item_type::way) continue;
      const auto way = ways_.find(member.ref());
      if (way != ways_.end()) {
        members_budget_.spend(1 + way->second->nodes().size() / 8);
        box.extend(way->second->envelope());
      }
      if (way != ways_.end() && std::ranges::all_of(way->second->nodes(), is_located)) {
        members.push_back(way->second);
        vertices += way->second->nodes().size();
        continue;
      }
      unread = fmt::format("a multipolygon whose way {} is not in the file", member.ref());
      members.push_back(&empty_way_.get<osmium::Way>(0));
    }
    if (!is_wanted(box)) return;
    Feature& feature = add_feature(relation, vertices);
    if (!unread.empty() && relation.tags().has_tag("natural", "water")) {
      // The extract's edge cuts this water, which is built later from what is left of its shore.
      for (const osmium::RelationMember& member : relation.members()) {
        const auto way = ways_.find(member.ref());
        if (member.type() == osmium::item_type::way && way != ways_.end())
          std::ranges::move(located_runs(*way->second), std::back_inserter(feature.lines));
      }
      return;
    }
    osmium::area::AssemblerConfig config;
    config.create_empty_areas = false;
    Buffer areas(1024, Buffer::auto_grow::yes);
    if (!osmium::area::Assembler(config)(relation, members, areas) && unread.empty())
      unread =
          fmt::format("multipolygon {}, which crosses itself or does not close", relation.id());
    feature.unread = unread;
    for (const osmium::Area& area : areas.select<osmium::Area>()) {
      for (const osmium::OuterRing& outer : area.outer_rings()) {
        Outline& outline = feature.areas.emplace_back(Outline{ring_of(outer), {}});
        for (const osmium::InnerRing& inner : area.inner_rings(outer))
          outline.holes.push_back(ring_of(inner));
      }
    }
  }

  std::optional<Bounds> crop_;
  std::vector<Node> nodes_;
  Buffer held_{size_t{1} << 16U, Buffer::auto_grow::yes};
  Buffer empty_way_{1024};  ///< The assembler needs a way for each member, even a missing one.
  std::unordered_map<osmium::object_id_type, const osmium::Way*> ways_;
  std::vector<Feature> features_;
  VertexBudget budget_;
  VertexBudget members_budget_;
};

Features features_in(const osmium::io::File& input, const std::string& file,
                     const std::optional<Bounds>& crop) {
  Features features{.format = Format::osm, .crs = kWgs84};
  Collector collector(crop);
  try {
    osmium::thread::Pool pool(1);
    osmium::io::Reader reader(input, osmium::osm_entity_bits::nwr, pool);
    const osmium::io::Header header = reader.header();
    for (const osmium::Box& box : header.boxes()) {
      if (!box.valid()) continue;
      if (!features.bounds) features.bounds.emplace();
      features.bounds->include(degrees_of(box.bottom_left()));
      features.bounds->include(degrees_of(box.top_right()));
    }
    while (const Buffer buffer = reader.read()) collector.add(buffer);
    reader.close();
  } catch (const ShapeError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const osmium::xml_error& error) {
    throw InputError({file, static_cast<std::uint32_t>(error.line)},
                     fmt::format("this is not valid OpenStreetMap XML ({}). Is it cut off? Export "
                                 "it again",
                                 excerpt(error.error_string)));
  } catch (const std::exception& error) {
    throw ShapeError(
        fmt::format("it is no valid OpenStreetMap file ({}). Is it cut off? Export it again",
                    excerpt(error.what())));
  }
  features.all = std::move(collector).features();
  return features;
}

}  // namespace
}  // namespace osm

Features read_osm_xml(std::string text, const std::string& file,
                      const std::optional<Bounds>& crop) {
  constexpr size_t kMostTextPerCall = size_t{1} << 30U;
  if (text.size() > kMostTextPerCall) throw ShapeError("it is larger than 1 GiB. Use its PBF form");
  text = osm::as_standard_xml(std::move(text));
  return osm::features_in(osmium::io::File(text.data(), text.size(), "osm"), file, crop);
}

Features read_osm_pbf(const std::filesystem::path& file, const std::optional<Bounds>& crop) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    throw ShapeError("there is no such file. Check its name and folder");
  remember_input(file);
  // libosmium would download a file whose name begins with "http:".
  return osm::features_in(osmium::io::File(std::filesystem::absolute(file), "pbf"), file.string(),
                          crop);
}

std::string read_bzip2(const std::filesystem::path& file, const Location& named_at) {
  const ByteSource limits(file, named_at);
  remember_input(file);
  std::string bytes;
  try {
    const size_t packed = std::filesystem::file_size(file);
    osmium::io::Bzip2Decompressor input(
        osmium::io::detail::open_for_reading(std::filesystem::absolute(file)));
    for (std::string piece; !(piece = input.read()).empty();) {
      bytes += piece;
      limits.require_small(bytes.size());
      limits.require_usual_expansion(packed, bytes.size());
    }
  } catch (const osmium::io_error&) {
    throw limits.error("its compressed data is damaged or cut off. Get it again");
  }
  return bytes;
}

}  // namespace vrimmel::plans
