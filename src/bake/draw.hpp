#pragma once

#include "core/random.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// The value of one person. It depends on nothing but the arguments, on any machine.
double draw(const Distribution& distribution, uint64_t seed, Purpose purpose, uint32_t id);

}  // namespace vrimmel
