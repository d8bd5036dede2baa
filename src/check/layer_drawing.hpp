#pragma once

#include "plans/source.hpp"

namespace vrimmel {

/// An SVG with a colour for each layer of a file that cannot be read as a plan, to choose by. It
/// is empty if the file cannot be parsed, or holds no lines.
std::string draw_layers(const plans::Source& source);

}  // namespace vrimmel
