// Reading and checking the values that may be drawn for each person.
#pragma once

#include <span>

#include "scenario/limits.hpp"
#include "vrimmel/distribution.hpp"

namespace vrimmel {

class Entry;

/// A number, a table, or the name of one of `presets`.
Distribution read_distribution(const Entry& entry, const Range& range,
                               std::span<const Preset> presets = {});

std::optional<std::string> distribution_fault(const std::string& name,
                                              const Distribution& distribution, const Range& range);

}  // namespace vrimmel
