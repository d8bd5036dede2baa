// How much one rank takes on. No result depends on it.
#pragma once

#include "study/design.hpp"

namespace vrimmel {

struct Capacity {
  int threads = 1;
  int runs_at_once = 1;
};

/// The request's, with nothing left to `auto` but the instruction set. Throws InputError.
Hardware hardware_for(const StudyRequest& request, const Design& design, int ranks_on_machine);

/// Call it after check_variants(), from which it learns how much memory a run takes.
Capacity capacity_for(const StudyRequest& request, const Hardware& hardware, int ranks_on_machine);

}  // namespace vrimmel
