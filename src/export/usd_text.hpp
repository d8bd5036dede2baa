// Values and static meshes in USD's text format.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "playback/surface.hpp"

namespace vrimmel::usd {

/// In quotes, with whatever could end or break a string escaped.
std::string quoted(std::string_view text);

/// Converts sRGB, as 0xRRGGBB, to the linear colour that USD expects.
std::string colour(std::uint32_t srgb);

/// Appends "[a, b, ...]", with `item` appending each.
template <class Range, class Item>
void append_list(std::string& text, const Range& range, Item item) {
  text += '[';
  for (const auto& element : range) {
    if (text.back() != '[') text += ", ";
    item(element);
  }
  text += ']';
}

struct MeshLook {
  std::string name;                    ///< A valid identifier.
  std::string title = {};              ///< Any text.
  std::vector<std::uint32_t> colours;  ///< By material.
  glm::vec3 scale{1.0F};
  float lift = 0.0F;
};

std::string mesh(const Surface& surface, const MeshLook& look);

}  // namespace vrimmel::usd
