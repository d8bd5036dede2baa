#pragma once

#include <array>

#include "core/random.hpp"
#include "state/agent.hpp"

namespace vrimmel {

/// The state hash is the sum of this over all agents, each taken now or at the step it left. A sum
/// does not depend on the order of slots.
VRIMMEL_HD uint64_t hash_of(const Agent& agent, uint32_t step) {
  uint64_t hash = step;
  for_each_column(
      [&hash](const char*, const auto& value) {
        std::array<uint64_t, sizeof(value) / sizeof(uint64_t)> words;
        static_assert(sizeof(words) == sizeof(value));
        __builtin_memcpy(words.data(), &value, sizeof(value));
        for (const uint64_t word : words) hash = hash_with(hash, word);
      },
      agent);
  return hash;
}

}  // namespace vrimmel
