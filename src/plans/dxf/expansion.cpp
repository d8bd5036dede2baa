#include "plans/dxf/expansion.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "plans/formats.hpp"

namespace vrimmel::plans::dxf {
namespace {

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
    const auto block = records_.blocks.find(case_folded(name));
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

}  // namespace

std::pair<unsigned, unsigned> copies_in(const Groups& insert) {
  return {std::max(1U, insert.whole(70)), std::max(1U, insert.whole(71))};
}

void check_expansion(const Records& records) {
  ExpansionSizer(records).weigh(records.entities, 0);
}

}  // namespace vrimmel::plans::dxf
