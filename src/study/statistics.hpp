#pragma once

#include <optional>
#include <vector>

#include "vrimmel/study.hpp"

namespace vrimmel {

/// Empty if there are no values. The confidence interval uses Student's t, and the percentile is
/// interpolated linearly between ranks (Hyndman and Fan's type 7).
std::optional<Statistics> statistics_of(std::vector<double> values, bool is_lower_bound = false);

}  // namespace vrimmel
