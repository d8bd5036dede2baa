#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "vrimmel/errors.hpp"

namespace vrimmel {

struct PixelImage {
  std::uint32_t width = 0;
  bool has_colour = false;
  std::vector<std::array<std::uint8_t, 4>> pixels;  ///< RGBA, row by row from the bottom.
};

inline constexpr std::uint32_t kWidestImage = 8192;

/// The grey with which a robot's occupancy map marks the space that it has not seen.
inline constexpr std::uint8_t kUnknownGrey = 205;

/// Whether the image has just the three greys that ROS saves a map in.
bool is_occupancy_map(const PixelImage& image);

/// Reads a PNG or, if named .pgm, a PGM, of at most `widest`² pixels. Throws InputError.
PixelImage read_image(const std::filesystem::path& file, std::uint32_t widest,
                      const Location& named_at);

}  // namespace vrimmel
