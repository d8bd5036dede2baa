// Divides groups into the parties that walk together.
#pragma once

#include <span>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// The members of a party have consecutive ids, and the first of them leads it. Indices count the
/// agents from 0.
class Parties {
 public:
  Parties() = default;
  /// Throws InputError if the given starts of a party differ in their goal or their time.
  explicit Parties(const Scenario& scenario);

  /// Whether any party has more than one member.
  bool any() const { return !leaders_.empty(); }
  /// An agent that is alone is its own leader.
  std::uint32_t leader_of(std::size_t index) const {
    return any() ? leaders_[index] : static_cast<std::uint32_t>(index);
  }
  std::uint32_t size_of_party(std::size_t index) const;
  /// The share of a single agent's speed at which this agent's party walks.
  float speed_factor(std::size_t index) const;

 private:
  std::vector<std::uint32_t> leaders_;
};

}  // namespace vrimmel
