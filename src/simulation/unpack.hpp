#pragma once

#include "site/plan.hpp"
#include "state/agent.hpp"
#include "threads/workers.hpp"
#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// Fills the lists of `into` with the agents that are present. `entries` starts at id 1.
void unpack(std::span<const FrameEntry> entries, const Plan& plan, const Workers& workers,
            Snapshot& into);

}  // namespace vrimmel
