#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <span>
#include <string>

namespace vrimmel::viewer {

enum class OutputKind : std::uint8_t { picture, sequence, mp4, gif };

/// Throws InputError.
OutputKind kind_of(const std::string& name);

/// A sink for frames. Files are written atomically.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Red, green and blue, in rows from the top.
  virtual void write(std::span<const char> pixels) = 0;
  virtual void finish() = 0;
};

/// Throws InputError if the file cannot be created, or ffmpeg is needed and not there.
std::unique_ptr<Output> open_output(const std::string& name, glm::ivec2 size, double rate);
std::unique_ptr<Output> open_ffmpeg(const std::string& name, glm::ivec2 size, double rate);

}  // namespace vrimmel::viewer
