#include "files/image_file.hpp"

#include <fmt/format.h>
#include <png.h>

#include <cstring>
#include <fstream>
#include <limits>

#include "files/input_files.hpp"
#include "files/text_file.hpp"

namespace vrimmel {
namespace {

/// Why an image cannot be read.
struct Flaw : std::runtime_error {
  using std::runtime_error::runtime_error;
};

PixelImage read_png(const std::filesystem::path& file, std::uint64_t most_pixels) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const auto flaw = [&](const std::string& reason) {
    png_image_free(&png);
    return Flaw(reason);
  };
  if (png_image_begin_read_from_file(&png, file.c_str()) == 0) throw flaw(png.message);
  if (std::uint64_t{png.width} * png.height > most_pixels) throw flaw("it is too large");
  PixelImage image{png.width, (png.format & PNG_FORMAT_FLAG_COLOR) != 0, {}};
  image.pixels.resize(size_t{png.width} * png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Pixels are data: apply no gamma correction.
  const auto from_the_bottom = -static_cast<png_int_32>(PNG_IMAGE_ROW_STRIDE(png));
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), from_the_bottom, nullptr) == 0)
    throw flaw(png.message);
  return image;
}

/// The next number of a PGM's text, in which a comment may stand anywhere.
std::uint64_t read_number(std::istream& in) {
  while ((in >> std::ws).peek() == '#')
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  std::int32_t number = 0;
  if (!(in >> number) || number < 0)
    throw Flaw(in.eof() ? "it is cut off" : "a number is expected");
  return number;
}

PixelImage read_pgm(const std::filesystem::path& file, std::uint64_t most_pixels) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Flaw(std::strerror(errno));
  const int kind = in.get() == 'P' ? in.get() : 0;
  if (kind != '2' && kind != '5') throw Flaw("it does not begin with P2 or P5");
  const std::uint64_t width = read_number(in);
  const std::uint64_t height = read_number(in);
  const std::uint64_t white = read_number(in);
  if (width * height > most_pixels) throw Flaw("it is too large");
  if (width * height == 0 || white == 0 || white > 0xffff) throw Flaw("its header is wrong");
  in.ignore();

  const auto read_byte = [&]() -> std::uint64_t {
    if (in.peek() == std::ifstream::traits_type::eof()) throw Flaw("it is cut off");
    return in.get();
  };
  PixelImage image{static_cast<std::uint32_t>(width), false, {}};
  image.pixels.resize(width * height);
  for (std::uint64_t i = 0; i < width * height; ++i) {
    std::uint64_t value = kind == '2' ? read_number(in) : read_byte();
    if (kind == '5' && white > 0xff) value = value << 8U | read_byte();
    if (value > white) throw Flaw("a pixel is brighter than its white");
    const auto grey = static_cast<std::uint8_t>((255 * value + white / 2) / white);
    image.pixels[(height - 1 - i / width) * width + i % width] = {grey, grey, grey, 255};
  }
  return image;
}

}  // namespace

bool is_occupancy_map(const PixelImage& image) {
  constexpr std::uint8_t kFree = 254;
  std::array<size_t, 256> counts{};
  for (const auto& pixel : image.pixels) ++counts.at(pixel[0]);
  return counts[kUnknownGrey] > 0 && counts[kFree] > 0 &&
         counts[0] + counts[kUnknownGrey] + counts[kFree] + counts[255] == image.pixels.size();
}

PixelImage read_image(const std::filesystem::path& file, std::uint32_t widest,
                      const Location& named_at) {
  remember_input(file);
  const bool is_pgm = lower_case(file.extension().string()) == ".pgm";
  try {
    return (is_pgm ? read_pgm : read_png)(file, std::uint64_t{widest} * widest);
  } catch (const Flaw& flaw) {
    throw InputError(
        named_at, fmt::format("cannot read {0}: {1}. Give a whole {2} of at most {3} x {3} pixels",
                              file.string(), flaw.what(), is_pgm ? "PGM" : "PNG", widest));
  }
}

}  // namespace vrimmel
