// Converts the entities in a DXF file's model space to one feature per layer, expanding blocks.
#include <fmt/format.h>

#include <numbers>

#include "files/text_file.hpp"
#include "plans/dxf_entities.hpp"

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

/// One INSERT may place a block in rows and columns.
std::pair<unsigned, unsigned> copies_in(const Groups& insert) {
  return {std::max(1U, insert.whole(70)), std::max(1U, insert.whole(71))};
}

/// Computes how much text expanding all blocks would read, without expanding them.
class ExpansionSizer {
 public:
  explicit ExpansionSizer(const Records& records) : records_(records) {}

  struct Weight {
    double bytes = 0.0;
    int depth = 0;
  };

  Weight weigh(std::span<const Entity> entities, int depth) {
    constexpr double kMostBytes = 0x1p30;
    constexpr double kPerCopy = 64.0;  // Even an empty block takes time.
    Weight weight;
    for (const Entity& entity : entities) {
      weight.bytes += kPerCopy + static_cast<double>(entity.body.size());
      if (entity.type != "INSERT") continue;
      const std::vector<Group> groups = entity.groups();
      const Weight inner = weigh_block(Groups{groups}.text(2), entity.line, depth + 1);
      const auto [columns, rows] = copies_in({groups});
      weight.bytes += (inner.bytes + kPerCopy) * columns * rows;
      weight.depth = std::max(weight.depth, inner.depth + 1);
      if (depth + weight.depth > kDeepestNesting) refuse_depth(entity.line);
      if (weight.bytes > kMostBytes) {
        throw Fault(entity.line,
                    "with its blocks unfolded, the drawing is larger than 1 GiB. Save only the "
                    "layers that are needed");
      }
    }
    return weight;
  }

 private:
  [[noreturn]] static void refuse_depth(std::uint32_t line) {
    throw Fault(line, fmt::format("blocks are nested more than {} deep. Explode some of them",
                                  kDeepestNesting));
  }

  Weight weigh_block(std::string_view name, std::uint32_t line, int depth) {
    const auto block = records_.blocks.find(lower_case(name));
    if (block == records_.blocks.end()) return {};
    if (depth > kDeepestNesting) refuse_depth(line);
    const auto [known, is_new] = weights_.try_emplace(&block->second);
    std::optional<Weight>& weight = known->second;
    if (is_new) weight = weigh(block->second.entities, depth);
    if (weight) return *weight;
    throw Fault(line, fmt::format("the block \"{}\" includes itself. Remove it from itself, or "
                                  "from a block that it includes",
                                  excerpt(name)));
  }

  const Records& records_;
  std::map<const Block*, std::optional<Weight>> weights_;  ///< Empty while in progress.
};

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
      const std::string_view layer = own.empty() || own == "0" ? outer : own;
      if (entity.type == "INSERT") {
        insert(groups, placing, layer);
      } else {
        PolylineBuilder pen(kCurveTolerance / metres_per_unit_ / placing.stretch(), budget_);
        if (Feature* feature = add(trace(entity.type, groups, pen), entity, placing, layer))
          note_origin(*feature, outer, groups, entity.type);
      }
    }
  }

  std::vector<Feature> features() && { return std::move(features_); }

 private:
  Feature& feature_for(std::string_view layer, double width) {
    const auto [known, is_new] = index_.try_emplace({lower_case(layer), width}, features_.size());
    if (is_new) {
      Feature& feature = features_.emplace_back(Feature{.properties = {}, .line_width = width});
      const std::string name = unescaped(layer);
      feature.properties.emplace(kLayer, name);
      if (const std::string role = role_of(name); !role.empty())
        feature.properties.emplace(kRole, role);
      if (records_.hidden_layers.contains(lower_case(layer)))
        feature.doubts.insert(fmt::format(
            "the layer \"{}\" is frozen or off, and is read all the same", excerpt(name)));
    }
    return features_[known->second];
  }

  void note_origin(Feature& feature, std::string_view outer, const Groups& entity,
                   std::string_view type) {
    constexpr double kLowestStorey = 2.0;  // m
    if (outer != "0") feature.inserted_on.insert(lower_case(unescaped(outer)));
    if (depth_ > 0 || (type != "LINE" && !type.ends_with("POLYLINE"))) return;
    // A mirrored plane negates elevations. A polyline's elevation comes before its vertices.
    const Groups head = entity.before(0);
    const double height = std::abs(head.number(type == "LWPOLYLINE" ? 38 : 30));
    const double first =
        first_heights_.try_emplace(lower_case(feature.value_of(kLayer)), height).first->second;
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
      if (line.size() == 1) {
        feature->points.push_back(line.front());
      } else {
        feature->lines.push_back(std::move(line));
      }
    }
    return feature;
  }

  void insert(const Groups& entity, const Affine2& placing, std::string_view layer) {
    const auto found = records_.blocks.find(lower_case(entity.text(2)));
    if (found == records_.blocks.end() || found->second.is_external) {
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
    ++depth_;
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned column = 0; column < columns; ++column) {
        const Coordinates offset{column * spacing.x, row * spacing.y};
        unfold(block.entities,
               turned.after({scaled.x_axis, scaled.y_axis, offset - scaled(block.base)}), layer);
      }
    }
    --depth_;
  }

  const Records& records_;
  double metres_per_unit_;
  int depth_ = 0;
  std::map<std::string, double> first_heights_;
  VertexBudget budget_;
  std::vector<Feature> features_;
  std::map<std::pair<std::string, double>, size_t> index_;
};

}  // namespace
}  // namespace dxf

Features read_dxf(std::string_view text, const std::string& file,
                  std::optional<double> metres_per_unit) {
  try {
    const dxf::Records records = dxf::records_in(text);
    dxf::ExpansionSizer(records).weigh(records.entities, 0);
    dxf::BlockExpander unfolder(records,
                                metres_per_unit.value_or(records.metres_per_unit.value_or(1.0)));
    unfolder.unfold(records.entities, {}, "0");
    return {Format::dxf, std::move(unfolder).features(), records.metres_per_unit};
  } catch (const dxf::Fault& fault) {
    throw InputError({file, fault.line}, fault.what());
  }
}

}  // namespace vrimmel::plans
