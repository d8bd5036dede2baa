#pragma once

#include "step/scene.hpp"

namespace vrimmel {

/// Puts the scene's entrants in order, queues those who share a spot, and sets each walking along
/// their route. The routes must have been planned.
void schedule_entries(Scene& scene);

}  // namespace vrimmel
