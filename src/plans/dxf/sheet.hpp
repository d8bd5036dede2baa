#pragma once

#include "plans/features.hpp"

namespace vrimmel::plans::dxf {

/// Moves a sheet's frame and title block, if there are any, into features of their own. `labels`
/// are the places of the drawing's texts.
void separate_sheet(std::vector<Feature>& features, std::span<const Coordinates> labels);

}  // namespace vrimmel::plans::dxf
