#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Follows a grid of vectors, interpolated bilinearly.
struct FlowField : Behaviour {
  static constexpr std::string_view kName = "flow_field";
  static constexpr unsigned kInputs = kField;
  static constexpr std::array kParameters{
      Parameter{"lengths", 0.0F, 0.0F, 2.0F, "ignored|share|speed"}};
  float lengths;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const Field field = at.world.program.fields[at.rule->data.first];
    const Vec2 metres = -at.offset_to(field.corner);
    const Vec2 place{metres.x * field.nodes_per_metre.x, metres.y * field.nodes_per_metre.y};
    const Vec2 last{to_float(field.columns - 1), to_float(field.rows - 1)};
    // A node stands for half a cell around it, so the field ends that far beyond the outer ones.
    if (place.x < -0.5F || place.y < -0.5F || place.x > last.x + 0.5F || place.y > last.y + 0.5F)
      return no_output();
    const int32_t column = truncated(clamped(place.x, 0.0F, last.x - 1.0F));
    const int32_t row = truncated(clamped(place.y, 0.0F, last.y - 1.0F));
    const float across = clamped(place.x - to_float(column), 0.0F, 1.0F);
    const float up = clamped(place.y - to_float(row), 0.0F, 1.0F);
    const auto along_row = [&](int32_t its_row) {
      const size_t first = field.first + its_row * field.columns + column;
      return at.world.program.field_values[first] * (1.0F - across) +
             at.world.program.field_values[first + 1] * across;
    };
    const Vec2 flow = along_row(row) * (1.0F - up) + along_row(row + 1) * up;
    if (lengths == 0.0F) return go(at.full_speed(flow));
    return go(lengths == 1.0F ? flow * at.speed : flow);
  }
};

}  // namespace vrimmel::steering
