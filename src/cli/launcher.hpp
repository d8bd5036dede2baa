#pragma once

#include <memory>

#include "vrimmel/ranks.hpp"

namespace vrimmel::cli {

/// Loads MPI only if this process is one of several started by mpirun, mpiexec or srun, and
/// otherwise returns null. Call it before starting any thread. Throws InputError if the ranks
/// cannot communicate.
std::unique_ptr<Ranks> join_ranks();

}  // namespace vrimmel::cli
