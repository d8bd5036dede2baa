// How much of the host's memory there is, and how much this process has used. In bytes.
#pragma once

#include <optional>

namespace vrimmel {

/// What the process can still get: the least that the system, its control group (as set by a
/// container or a batch system) and `ulimit -v` leave. Nothing if none of them tells.
std::optional<double> available_memory();

std::optional<double> resident_memory();
std::optional<double> peak_resident_memory();
/// Resets the recorded peak, where the system allows it.
void forget_peak_resident_memory();

}  // namespace vrimmel
