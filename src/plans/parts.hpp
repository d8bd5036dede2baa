#pragma once

#include "plans/assembly.hpp"
#include "plans/choice.hpp"
#include "plans/conversion.hpp"

namespace vrimmel::plans {

/// The box of the chosen floor in the file's coordinates. Throws ShapeError if there is none.
Bounds extent_of_floor(const Features& features, const Choice& choice, const Source& source);

/// The chosen features in metres, ready to be assembled.
Parts parts_of(const Features& features, const Choice& choice, const Conversion& conversion,
               const Source& source);

}  // namespace vrimmel::plans
