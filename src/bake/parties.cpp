#include "bake/parties.hpp"

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "scenario/messages.hpp"
#include "scenario/trips.hpp"

namespace vrimmel {
namespace {

size_t draw_party_size(std::span<const double> shares, uint64_t seed, size_t first_id) {
  double rest = unit_double(random_bits(seed, Purpose::party, 0, first_id)) *
                std::accumulate(shares.begin(), shares.end(), 0.0);
  size_t size = 1;
  for (; size < shares.size() && rest >= shares[size - 1]; ++size) rest -= shares[size - 1];
  return size;
}

bool start_together(const Start& one, const Start& other) {
  const auto goal_of = [](const Start& start) {
    return start.goal ? std::optional(std::pair(start.goal->x, start.goal->y)) : std::nullopt;
  };
  return one.time == other.time && goal_of(one) == goal_of(other);
}

}  // namespace

Parties::Parties(const Scenario& scenario) {
  if (std::ranges::all_of(scenario.groups,
                          [](const Group& group) { return group.party_size.size() < 2; }))
    return;
  for (size_t index = 0; index < scenario.groups.size(); ++index) {
    const Group& group = scenario.groups[index];
    for (const GroupPart& part : parts_of(group)) {
      for (size_t row = 0; row < part.size;) {
        const size_t size = std::min(
            draw_party_size(group.party_size, scenario.seed, leaders_.size() + 1), part.size - row);
        for (size_t member = row; !group.starts.empty() && member < row + size; ++member) {
          if (start_together(group.starts[row], group.starts[member])) continue;
          throw GroupMessages(scenario, index)
              .error_in_row(member,
                            "this start is in one party with the one before, but has another goal "
                            "or time. Give them the same, or remove party_size");
        }
        leaders_.insert(leaders_.end(), size, static_cast<uint32_t>(leaders_.size()));
        row += size;
      }
    }
  }
}

uint32_t Parties::size_of_party(size_t index) const {
  size_t end = index + 1;
  while (end < leaders_.size() && leaders_[end] == leaders_[index]) ++end;
  return static_cast<uint32_t>(end - leader_of(index));
}

float Parties::speed_factor(size_t index) const {
  constexpr float kLossPerMember = 0.07F;
  constexpr uint32_t kMostCounted = 3;  // Larger parties walk in rows of up to three.
  return 1.0F -
         kLossPerMember * static_cast<float>(std::min(size_of_party(index) - 1, kMostCounted));
}

}  // namespace vrimmel
