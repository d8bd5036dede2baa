#include "selftest/first_difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace vrimmel {
namespace {

/// Names the first scalar of an agent's record in which the two differ.
Difference difference_in(const FieldCopy& expected, const FieldCopy& found, size_t row,
                         AgentId id) {
  const auto bits_of = [row](const FieldCopy& field, const Scalar& scalar) {
    uint64_t bits = 0;
    const auto* record = reinterpret_cast<const char*>(&field.words[row * field.words_per_agent]);
    std::memcpy(&bits, record + scalar.offset, std::min(scalar.size, sizeof(bits)));
    return bits;
  };
  const Scalar& scalar = *std::find_if(
      expected.scalars.begin(), expected.scalars.end() - 1,
      [&](const Scalar& one) { return bits_of(expected, one) != bits_of(found, one); });
  const auto text = [&](const FieldCopy& field) {
    const uint64_t bits = bits_of(field, scalar);
    const auto word = static_cast<uint32_t>(bits);
    if (scalar.is_float) return fmt::format("{} (0x{:08x})", std::bit_cast<float>(word), word);
    return scalar.size > sizeof(word) ? std::to_string(bits)
                                      : std::to_string(static_cast<int32_t>(word));
  };
  return {0, "", static_cast<uint32_t>(id), scalar.name, text(expected), text(found)};
}

}  // namespace

std::optional<Difference> first_difference(const StateDump& expected, const StateDump& found) {
  const auto [ours, theirs] = std::ranges::mismatch(expected.ids, found.ids);
  if (ours != expected.ids.end() && (theirs == found.ids.end() || *ours < *theirs)) {
    return Difference{0, "", static_cast<uint32_t>(*ours), "presence", "present", "absent"};
  }
  if (theirs != found.ids.end()) {
    return Difference{0, "", static_cast<uint32_t>(*theirs), "presence", "absent", "present"};
  }

  std::optional<Difference> first;
  for (size_t i = 0; i < expected.fields.size(); ++i) {
    const FieldCopy& field = expected.fields[i];
    const size_t index =
        std::ranges::mismatch(field.words, found.fields[i].words).in1 - field.words.begin();
    if (index == field.words.size()) continue;
    const AgentId id = expected.ids[index / field.words_per_agent];
    if (!first || static_cast<uint32_t>(id) < first->agent) {
      first = difference_in(field, found.fields[i], index / field.words_per_agent, id);
    }
  }
  return first;
}

std::optional<Difference> first_difference(const Counters& expected, const Counters& found) {
  std::optional<Difference> first;
  const auto compare = [&](const char* name, auto Counters::* counter) {
    if (first || expected.*counter == found.*counter) return;
    first = Difference{
        0, "", 0, name, std::to_string(expected.*counter), std::to_string(found.*counter)};
  };
  compare("steps", &Counters::step);
  compare("finished", &Counters::finished);
  compare("arrived", &Counters::arrived);
  compare("infeasible", &Counters::infeasible);
  compare("greatest_overlap", &Counters::greatest_overlap);
  compare("frames", &Counters::frames);
  compare("hash_of_departed", &Counters::hash_of_departed);
  return first;
}

}  // namespace vrimmel
