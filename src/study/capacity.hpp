// How much work one MPI rank does at once. No result depends on it.
#pragma once

#include "simulation/backend_choice.hpp"
#include "study/design.hpp"

namespace vrimmel {

struct Capacity {
  int threads = 1;
  int runs_at_once = 1;
};

/// Resolves every `auto` in the requested hardware except the instruction set. A machine's GPUs are
/// assigned to its ranks round-robin. Throws InputError.
BackendChoice hardware_for(const StudyRequest& request, const Design& design, const Ranks* ranks);

/// Call it after check_variants(), whose peak memory use gives the size of a run.
Capacity capacity_for(const StudyRequest& request, const Design& design, const Hardware& hardware,
                      int ranks_on_machine);

}  // namespace vrimmel
