#pragma once

#include "study/results.hpp"

namespace vrimmel {

/// Returns a self-contained HTML page without scripts. `version` is the one that produced the runs.
std::string report_on(const Design& design, const std::vector<VariantResults>& results,
                      const std::string& version);

}  // namespace vrimmel
