#pragma once

#include "plans/features.hpp"
#include "vrimmel/plan_file.hpp"

namespace vrimmel::plans {

/// The option `crop` as a closed ring, which is empty if there is no such option.
Ring crop_polygon(const PlanOptions& options);

/// Drops the shapes that lie wholly outside the polygon's box. The rest are clipped only after they
/// have been assembled, so that outlines stay closed. Throws ShapeError if nothing is left.
void crop_features(Features& features, const Ring& polygon);

}  // namespace vrimmel::plans
