#pragma once

#include <memory>

#include "vrimmel/ranks.hpp"

namespace vrimmel::cli {

/// Null unless this process is one of several that mpirun started; only then is MPI loaded. Call it
/// before any thread starts or CUDA is used. Throws InputError if the build has no MPI.
std::unique_ptr<Ranks> join_ranks();

}  // namespace vrimmel::cli
