// A procedural mesh of a person, which stands at the origin and faces +x.
#pragma once

#include "playback/surface.hpp"

namespace vrimmel {

enum class Material : std::uint8_t { shirt, trousers, head };

inline constexpr float kFigureHeight = 1.72F;

/// `phase` runs from 0 to 1 over two steps. `swing` is 0 at a stand and 1 at a usual walk. Every
/// pose has the same vertices in the same order, so poses can be blended.
Surface figure(float phase, float swing);

/// The metres covered in two steps, which is less at low speeds.
float stride_length(float speed);

/// The `swing` for figure() at which the feet do not slide at this speed.
float swing_at(float speed);

/// Fits the figure to a body's radius, with heights that vary a little.
glm::vec3 figure_scale(float radius, float variation);

}  // namespace vrimmel
