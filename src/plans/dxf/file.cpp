// Converts the entities in a DXF file's model space to one feature per layer, expanding blocks.
#include <fmt/format.h>

#include <charconv>
#include <numbers>

#include "files/text_file.hpp"
#include "plans/dxf/doors.hpp"
#include "plans/dxf/entities.hpp"
#include "plans/dxf/expansion.hpp"
#include "plans/dxf/sheet.hpp"
#include "plans/layer_names.hpp"

namespace vrimmel::plans {
namespace dxf {
namespace {

constexpr double kCurveTolerance = 0.005;  // m

std::string role_of(const std::string& layer) {
  constexpr std::string_view kPrefix = "jps-";
  const std::string lower = lower_case(layer);
  std::string name = lower.substr(lower.starts_with(kPrefix) ? kPrefix.size() : 0);
  for (const std::string_view role : {"walkablearea", "obstacles", "exits", "distributions",
                                      "journeys", "waypoints", "parameters"}) {
    if (name == role) return name;
  }
  return {};
}

bool is_shown(const Groups& entity) {
  const Groups head = entity.before(0);
  return head.whole(67) == 0 && head.whole(60) == 0;  // Paper space; invisible.
}

class BlockExpander {
 public:
  BlockExpander(const Records& records, double metres_per_unit)
      : records_(records), metres_per_unit_(metres_per_unit) {}

  /// In a block, what is on layer "0" takes the layer of the INSERT.
  void unfold(std::span<const Entity> entities, const Affine2& placing, std::string_view outer) {
    for (const Entity& entity : entities) {
      const std::vector<Group> all = entity.groups();
      const Groups groups{all};
      if (!is_shown(groups)) continue;
      const std::string_view own = groups.text(8);
      // A block on a frozen layer is hidden whole, so all of it counts as that layer's.
      const bool is_frozen = depth_ > 0 && records_.frozen_layers.contains(layer_key(outer));
      const std::string_view layer = own.empty() || own == "0" || is_frozen ? outer : own;
      if (entity.type == "INSERT") {
        insert(groups, placing, layer);
      } else if (entity.type.ends_with("TEXT") || entity.type == "ATTRIB") {
        labels_.push_back(placing(groups.point(10)));
      } else {
        draw(entity, groups, placing, layer, outer);
      }
    }
  }

  Features finish() && {
    Features drawing{.format = Format::dxf, .metres_per_unit = records_.metres_per_unit};
    for (const auto& [index, swings] : swings_) {
      Feature symbols = take_doors(features_[index], swings, metres_per_unit_, drawing.door_widths);
      if (!symbols.doorways.empty()) features_.push_back(std::move(symbols));
    }
    std::ranges::sort(drawing.door_widths);
    separate_sheet(features_, labels_);
    drawing.all = std::move(features_);
    drawing.missing_files = std::move(missing_files_);
    return drawing;
  }

 private:
  const std::string& layer_key(std::string_view layer) {
    const auto [known, is_new] = layer_keys_.try_emplace(layer);
    if (is_new) known->second = case_folded(layer);
    return known->second;
  }

  LayerKind kind_of(std::string_view name) {
    const auto [known, is_new] = kinds_.try_emplace(name);
    if (is_new) known->second = kind_of_layer(unescaped(name));
    return known->second;
  }

  Feature& feature_for(std::string_view layer, double width) {
    const bool is_hidden = records_.hidden_layers.contains(layer_key(layer));
    const Part part = is_in_door_ && !is_hidden ? Part::door_symbol : Part::content;
    const auto [known, is_new] =
        index_.try_emplace({layer_key(layer), width, part}, features_.size());
    if (is_new) {
      Feature& feature = features_.emplace_back(
          Feature{.properties = {}, .line_width = width, .part = part, .is_only_blocks = true});
      const std::string name = unescaped(layer);
      const std::string role = role_of(name);
      feature.properties.emplace(kLayer, name);
      if (!role.empty()) feature.properties.emplace(kRole, role);
      if (is_hidden && role.empty()) feature.part = Part::hidden;
      if (is_hidden)
        feature.doubts.insert(fmt::format(
            "the layer \"{}\" is frozen or off, and is read all the same", excerpt(name)));
    }
    return features_[known->second];
  }

  void draw(const Entity& entity, const Groups& groups, const Affine2& placing,
            std::string_view layer, std::string_view outer) {
    PolylineBuilder pen(kCurveTolerance / metres_per_unit_ / placing.stretch(), budget_);
    Traced traced = trace(entity.type, groups, pen);
    const Affine2 of_arcs = placing.after(traced.plane);
    Feature* feature = add(std::move(traced), entity, placing, layer);
    if (feature == nullptr) return;
    note_origin(*feature, outer, groups, entity.type);
    const bool may_be_door = entity.type != "HATCH" && feature->part != Part::hidden &&
                             !feature->properties.contains(kRole) &&
                             kind_of(layer) != LayerKind::furniture &&
                             kind_of(outer) != LayerKind::furniture;
    if (!may_be_door) return;
    for (const Arc& arc : pen.arcs()) note_swing(arc, of_arcs, feature - features_.data());
  }

  void note_swing(const Arc& arc, const Affine2& placing, size_t feature) {
    const auto point_at = [&](double t) {
      return placing(arc.centre + arc.major * std::cos(t) + arc.minor * std::sin(t));
    };
    const Swing swing{placing(arc.centre), {point_at(arc.start), point_at(arc.start + arc.sweep)}};
    const double degrees = std::abs(arc.sweep) * 180.0 / std::numbers::pi;
    const double ratio = norm(swing.ends[0] - swing.hinge) / norm(swing.ends[1] - swing.hinge);
    if (degrees < 28.0 || degrees > 100.0 || !(std::abs(ratio - 1.0) < 1e-3)) return;
    swings_[feature].push_back(swing);
    ++swings_seen_;
  }

  void note_origin(Feature& feature, std::string_view outer, const Groups& entity,
                   std::string_view type) {
    constexpr double kLowestStorey = 2.0;  // m
    if (depth_ == 0) feature.is_only_blocks = false;
    if (outer != "0") feature.inserted_on.insert(case_folded(unescaped(outer)));
    if (depth_ > 0 || (type != "LINE" && !type.ends_with("POLYLINE"))) return;
    // A mirrored plane negates elevations. A polyline's elevation comes before its vertices.
    const Groups head = entity.before(0);
    const double height = std::abs(head.number(type == "LWPOLYLINE" ? 38 : 30));
    const double first =
        first_heights_.try_emplace(std::string(feature.value_of(kLayer)), height).first->second;
    if (std::abs(height - first) * metres_per_unit_ < kLowestStorey) return;
    feature.doubts.insert(
        fmt::format("the layer \"{}\" has lines at several heights, which are read as one storey",
                    excerpt(feature.value_of(kLayer))));
  }

  /// Returns the feature that received the lines, or null if there were none.
  Feature* add(Traced traced, const Entity& entity, const Affine2& placing,
               std::string_view layer) {
    Feature* feature = nullptr;
    if (!traced.is_read) {
      feature_for(layer, 0.0).unread =
          fmt::format("the {} at line {}", excerpt(entity.type), entity.line);
    }
    for (Ring& line : traced.lines) {
      if (line.empty()) continue;
      const double width = traced.width * placing.stretch();
      for (Coordinates& point : line) {
        point = placing(point);
        if (std::isfinite(point.x + point.y + width)) continue;
        throw Fault(entity.line, "this entity lies at no finite place. Check the scales of blocks");
      }
      feature = &feature_for(layer, width);
      if (is_in_door_) door_lines_.push_back(line);
      if (line.size() == 1) {
        feature->points.push_back(line.front());
      } else {
        feature->lines.push_back(std::move(line));
      }
    }
    return feature;
  }

  void insert(const Groups& entity, const Affine2& placing, std::string_view layer) {
    const auto found = records_.blocks.find(case_folded(entity.text(2)));
    if (found == records_.blocks.end() || found->second.is_external) {
      if (found != records_.blocks.end() && !records_.hidden_layers.contains(layer_key(layer)))
        missing_files_.insert(
            unescaped(found->second.path.empty() ? entity.text(2) : found->second.path));
      feature_for(layer, 0.0).unread = fmt::format("the block \"{}\", which is not in this file",
                                                   excerpt(unescaped(entity.text(2))));
      return;
    }
    const Block& block = found->second;
    const double angle = entity.number(50) * std::numbers::pi / 180.0;
    const Coordinates ahead{std::cos(angle), std::sin(angle)};
    const Affine2 turned =
        placing.after(plane_of(entity)).after({ahead, left_of(ahead), entity.point(10)});
    const Affine2 scaled{{entity.number(41, 1.0), 0.0}, {0.0, entity.number(42, 1.0)}};
    const Coordinates spacing{entity.number(44), entity.number(45)};
    // Only an INSERT with an extension dictionary (group 360) can be clipped.
    if (records_.has_clipping && entity.find(360) != nullptr)
      feature_for(layer, 0.0)
          .doubts.insert(
              fmt::format("blocks on the layer \"{}\" may be clipped, and are read whole",
                          excerpt(unescaped(layer))));
    const auto [columns, rows] = copies_in(entity);
    const bool is_door = !is_in_door_ && kind_of(entity.text(2)) == LayerKind::door &&
                         kind_of(layer) != LayerKind::furniture &&
                         kind_of(layer) != LayerKind::annotation;
    ++depth_;
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned column = 0; column < columns; ++column) {
        const Coordinates offset{column * spacing.x, row * spacing.y};
        const Affine2 copy =
            turned.after({scaled.x_axis, scaled.y_axis, offset - scaled(block.base)});
        if (is_door) {
          unfold_door(block, copy, layer);
        } else {
          unfold(block.entities, copy, layer);
        }
      }
    }
    --depth_;
  }

  void unfold_door(const Block& block, const Affine2& placing, std::string_view layer) {
    const size_t swings_before = swings_seen_;
    is_in_door_ = true;
    door_lines_.clear();
    unfold(block.entities, placing, layer);
    if (swings_seen_ == swings_before) {
      if (const auto doorway = doorway_along(door_lines_, placing.x_axis, metres_per_unit_))
        feature_for(layer, 0.0).doorways.push_back(*doorway);
    }
    is_in_door_ = false;
  }

  const Records& records_;
  double metres_per_unit_;
  int depth_ = 0;
  std::map<std::string, double> first_heights_;
  VertexBudget budget_;
  std::vector<Feature> features_;
  std::map<std::tuple<std::string, double, Part>, size_t> index_;
  std::map<std::string_view, std::string> layer_keys_;
  std::map<std::string_view, LayerKind> kinds_;
  std::map<size_t, std::vector<Swing>> swings_;  ///< By feature.
  size_t swings_seen_ = 0;
  bool is_in_door_ = false;
  std::vector<Ring> door_lines_;
  std::vector<Coordinates> labels_;
  std::set<std::string> missing_files_;
};

}  // namespace
}  // namespace dxf

int code_page_of_dxf(std::string_view bytes) {
  constexpr size_t kHeader = 4096;
  constexpr size_t kValue = 48;
  constexpr std::string_view kPrefix = "ansi_";
  const size_t variable = bytes.substr(0, kHeader).find("$DWGCODEPAGE");
  int code_page = kWesternCodePage;
  if (variable == std::string_view::npos) return code_page;
  const std::string value = lower_case(bytes.substr(variable, kValue));
  if (const size_t at = value.find(kPrefix); at != std::string::npos)
    std::from_chars(value.data() + at + kPrefix.size(), value.data() + value.size(), code_page);
  return code_page;
}

Features read_dxf(std::string_view text, const std::string& file,
                  std::optional<double> metres_per_unit) {
  try {
    const dxf::Records records = dxf::records_in(text);
    dxf::check_expansion(records);
    dxf::BlockExpander unfolder(records,
                                metres_per_unit.value_or(records.metres_per_unit.value_or(1.0)));
    unfolder.unfold(records.entities, {}, "0");
    return std::move(unfolder).finish();
  } catch (const dxf::Fault& fault) {
    throw InputError({file, fault.line}, fault.what());
  }
}

}  // namespace vrimmel::plans
