#pragma once

#include "plans/source.hpp"

namespace vrimmel {

/// Parses a shape from the command line, written as in a scenario but without quotes around WKT or
/// a file name. `flag` names it in messages. Throws InputError.
plans::Source shape_given_as(const std::string& text, const std::string& flag);

}  // namespace vrimmel
