#include "render/output.hpp"

#include <fmt/format.h>
#include <png.h>

#include <filesystem>
#include <optional>

#include "files/output_file.hpp"
#include "files/text_file.hpp"

namespace vrimmel::viewer {
namespace {

/// The place in a name for a frame's number: %d, %04d or ####.
struct NumberField {
  size_t start;
  size_t length;
  size_t digits;
};

std::optional<NumberField> number_field(const std::string& name) {
  for (size_t at = name.rfind('/') + 1; at < name.size(); ++at) {
    if (name.compare(at, 2, "##") == 0) {
      const size_t length = name.find_first_not_of('#', at) - at;
      return NumberField{at, length, length};
    }
    if (name.compare(at, 2, "%d") == 0) return NumberField{at, 2, 1};
    if (name.compare(at, 2, "%0") == 0 && at + 3 < name.size() &&
        std::isdigit(static_cast<unsigned char>(name[at + 2])) != 0 && name[at + 3] == 'd') {
      return NumberField{at, 4, static_cast<size_t>(name[at + 2] - '0')};
    }
  }
  return std::nullopt;
}

class PngOutput final : public Output {
 public:
  PngOutput(std::string name, glm::ivec2 size)
      : name_(std::move(name)), field_(number_field(name_)), size_(size) {
    open_next();  // So that a bad file name fails before rendering.
  }

  void write(std::span<const char> pixels) override {
    if (!file_) open_next();
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = size_.x;
    image.height = size_.y;
    image.format = PNG_FORMAT_RGB;
    image.flags = field_ ? PNG_IMAGE_FLAG_FAST : 0;
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    bytes_.resize(length);
    if (png_image_write_to_memory(&image, bytes_.data(), &length, 0, pixels.data(), 0, nullptr) ==
        0) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", name_, image.message));
    }
    file_->write({bytes_.data(), length});
    file_->commit();
    file_.reset();
  }

  void finish() override {
    if (!field_ || !std::filesystem::exists(name_of(frames_))) return;
    fmt::print(stderr, "warning: {} and any after it are left from an earlier, longer sequence\n",
               name_of(frames_));
  }

 private:
  std::string name_of(std::uint64_t frame) const {
    std::string name = name_;
    if (field_)
      name.replace(field_->start, field_->length, fmt::format("{:0{}}", frame, field_->digits));
    return name;
  }

  void open_next() { file_ = std::make_unique<OutputFile>(name_of(frames_++)); }

  std::string name_;
  std::optional<NumberField> field_;
  glm::ivec2 size_;
  std::uint64_t frames_ = 0;
  std::unique_ptr<OutputFile> file_;
  std::string bytes_;
};

}  // namespace

OutputKind kind_of(const std::string& name) {
  const std::string extension = lower_case(std::filesystem::path(name).extension().string());
  if (extension == ".png") return number_field(name) ? OutputKind::sequence : OutputKind::picture;
  if (extension == ".mp4") return OutputKind::mp4;
  if (extension == ".gif") return OutputKind::gif;
  throw InputError(fmt::format(
      "cannot tell a picture format from the name {}. End it in .png, .mp4 or .gif", name));
}

std::unique_ptr<Output> open_output(const std::string& name, glm::ivec2 size, double rate) {
  if (kind_of(name) == OutputKind::mp4 || kind_of(name) == OutputKind::gif)
    return open_ffmpeg(name, size, rate);
  return std::make_unique<PngOutput>(name, size);
}

}  // namespace vrimmel::viewer
