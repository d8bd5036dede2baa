// Checks the members of a struct against their declared ranges.
#pragma once

#include "scenario/distributions.hpp"
#include "scenario/keys.hpp"

namespace vrimmel {

struct KeyFault {
  std::string key;
  std::string message;
};

template <class T>
std::optional<std::string> range_fault_of(const std::string& name, const T& value,
                                          const Range& range) {
  if constexpr (requires { value.has_value(); }) {
    return value ? range_fault_of(name, *value, range) : std::nullopt;
  } else if constexpr (std::is_same_v<T, Distribution>) {
    return distribution_fault(name, value, range);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return range_fault(name, static_cast<double>(value), range);
  } else {
    return std::nullopt;
  }
}

/// The first member that is out of range. `prefix` goes before the name of its key.
template <class T>
std::optional<KeyFault> key_fault(const T& owner, std::string_view prefix = "") {
  std::optional<KeyFault> first;
  for_each_key<T>([&](const auto& key) {
    if (first || !key.range) return;
    const std::string name = std::string(prefix).append(key.names[0]);
    if (auto message = range_fault_of(name, owner.*key.member, *key.range))
      first = {name, std::move(*message)};
  });
  return first;
}

/// The same, as a message alone.
template <class T>
std::optional<std::string> ranges_fault(const T& owner, std::string_view prefix = "") {
  const std::optional<KeyFault> fault = key_fault(owner, prefix);
  return fault ? std::optional(fault->message) : std::nullopt;
}

}  // namespace vrimmel
