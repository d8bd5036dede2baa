#include "study/report/heat_map.hpp"

#include <fmt/format.h>
#include <png.h>

#include <array>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "study/report/page.hpp"

namespace vrimmel::report {
namespace {

/// The viewer's ramp for density, from a paler start, so that a quiet floor recedes.
constexpr std::array<std::uint32_t, 10> kRamp{0xfdf6d8, 0xf8e58c, 0xfac242, 0xf6921e, 0xe8622e,
                                              0xc93a4e, 0x9f2a63, 0x721a6e, 0x450a69, 0x1b0c41};
constexpr std::uint32_t kFloorColour = 0xffffff;

std::string base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Letters(bytes.data()), Letters(bytes.data() + bytes.size()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

/// Encodes pixels, top row first, as a PNG data URI. There may be at most 256 colours.
std::string png_uri(const std::vector<std::uint32_t>& colours, std::uint32_t width) {
  std::vector<std::uint32_t> known;
  std::vector<std::uint8_t> palette;
  std::vector<std::uint8_t> pixels;
  pixels.reserve(colours.size());
  for (const std::uint32_t colour : colours) {
    pixels.push_back(std::ranges::find(known, colour) - known.begin());
    if (pixels.back() < known.size()) continue;
    known.push_back(colour);
    for (const int shift : {16, 8, 0}) palette.push_back(colour >> shift);
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = colours.size() / width;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = known.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, palette.data()) ==
      0) {
    throw std::runtime_error(fmt::format("cannot draw a heat map: {}", image.message));
  }
  bytes.resize(size);
  return "data:image/png;base64," + base64(bytes);
}

/// Bilinear interpolation. `at` is in grid spacings from the first node.
double interpolated(const MapGrid& grid, const std::vector<double>& values, Coordinates at) {
  const size_t column = std::min<size_t>(at.x, grid.columns - 2);
  const size_t row = std::min<size_t>(at.y, grid.rows - 2);
  const auto along = [&](size_t line) {
    const size_t node = line * grid.columns + column;
    return std::lerp(values[node], values[node + 1], at.x - static_cast<double>(column));
  };
  return std::lerp(along(row), along(row + 1), at.y - static_cast<double>(row));
}

/// Whether no neighbour is higher.
bool is_peak(const MapGrid& grid, const std::vector<double>& values, size_t node) {
  const size_t row = node / grid.columns;
  const size_t column = node % grid.columns;
  for (size_t y = std::max<size_t>(row, 1) - 1; y < std::min<size_t>(row + 2, grid.rows); ++y) {
    for (size_t x = std::max<size_t>(column, 1) - 1; x < std::min<size_t>(column + 2, grid.columns);
         ++x) {
      if (values[y * grid.columns + x] > values[node]) return false;
    }
  }
  return true;
}

}  // namespace

ColourScale::ColourScale(double highest) : bands_(Axis::spanning(0.0, highest, kRamp.size())) {}

std::uint32_t ColourScale::colour_of_band(int band) const {
  const double share = bands_.steps > 1 ? static_cast<double>(band) / (bands_.steps - 1) : 0.5;
  return kRamp[std::lround(share * (kRamp.size() - 1))];
}

std::uint32_t ColourScale::colour_of(double value) const {
  if (value <= 0.0) return kFloorColour;
  return colour_of_band(std::min(static_cast<int>(value / bands_.step), bands_.steps - 1));
}

std::string ColourScale::legend(std::string_view unit, std::optional<double> threshold) const {
  constexpr double kLeft = 20.0;
  constexpr double kBand = 44.0;
  Canvas canvas;
  for (int tick = 0; tick <= bands_.steps; ++tick) {
    const double x = kLeft + kBand * tick;
    canvas.text({x, 44}, bands_.label(tick), kCentred);
    if (tick == bands_.steps) break;
    canvas.rectangle({{x, 17}, {x + kBand, 30}},
                     filled(fmt::format("#{:06x}", colour_of_band(tick))));
  }
  canvas.text({kLeft + kBand * bands_.steps + 10, 28}, unit);
  if (threshold && *threshold <= bands_.high()) {
    const double x = kLeft + kBand * *threshold / bands_.step;
    canvas.line({{x, 13}, {x, 32}}, css_class("mean"));
    canvas.text({x, 10}, "threshold", kCentred);
  }
  return canvas.embedded({kPageWidth, 48}, "The colour scale", css_class("scale"));
}

void add_heat(PlanPicture& picture, const MapGrid& grid, const std::vector<double>& values,
              const ColourScale& scale) {
  if (grid.columns < 2 || grid.rows < 2) return;
  constexpr double kSharpness = 2.0;  // For print and for dense screens.
  constexpr double kMostPixels = 2400.0;
  const Coordinates cells{grid.columns - 1.0, grid.rows - 1.0};
  const double per_cell = std::min(kSharpness * picture.pixels_per_metre() * grid.spacing,
                                   kMostPixels / std::max(cells.x, cells.y));
  const auto width = static_cast<std::uint32_t>(std::ceil(cells.x * per_cell));
  const auto height = static_cast<std::uint32_t>(std::ceil(cells.y * per_cell));

  std::vector<double> shown(size_t{width} * height);
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      const Coordinates at{cells.x * (x + 0.5) / width, cells.y * (1.0 - (y + 0.5) / height)};
      shown[size_t{y} * width + x] = interpolated(grid, values, at);
    }
  }
  // Where nodes are finer than pixels, a narrow jam could fall between two samples.
  for (size_t node = 0; per_cell < 2.0 && node < values.size(); ++node) {
    const size_t x = node % grid.columns * width / grid.columns;
    const size_t y = height - 1 - node / grid.columns * height / grid.rows;
    shown[y * width + x] = std::max(shown[y * width + x], values[node]);
  }
  std::vector<std::uint32_t> colours(shown.size());
  std::ranges::transform(shown, colours.begin(), [&](double one) { return scale.colour_of(one); });
  const Coordinates first{grid.first_node.x, grid.first_node.y};
  picture.add_image(png_uri(colours, width), {first, first + cells * grid.spacing});
}

std::vector<size_t> worst_nodes(const MapGrid& grid, const std::vector<double>& values) {
  constexpr size_t kMostPlaces = 3;
  const double least_distance = 4.0 * std::max(grid.spacing, 1.0);
  std::vector<size_t> peaks;
  for (size_t node = 0; node < values.size(); ++node) {
    if (values[node] > 0.0 && is_peak(grid, values, node)) peaks.push_back(node);
  }
  std::ranges::sort(peaks, {}, [&](size_t node) { return std::pair(-values[node], node); });
  std::vector<size_t> worst;
  for (const size_t peak : peaks) {
    const Position at = grid.position_of(peak);
    const auto is_near = [&](size_t other) {
      const Position there = grid.position_of(other);
      return norm({at.x - there.x, at.y - there.y}) < least_distance;
    };
    if (std::ranges::none_of(worst, is_near)) worst.push_back(peak);
    if (worst.size() == kMostPlaces) break;
  }
  return worst;
}

}  // namespace vrimmel::report
