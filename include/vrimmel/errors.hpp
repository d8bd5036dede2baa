#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace vrimmel {

/// Where a value was written. Either part may be unknown: an empty file, or line 0.
struct Location {
  std::string file;
  std::uint32_t line = 0;
};

/// The input is at fault. The message reads "file:line: what is wrong. What to do".
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(const Location& where, const std::string& message)
      : std::runtime_error(prefix(where).append(message)) {}

 private:
  static std::string prefix(const Location& where) {
    std::string text = where.file;
    if (text.empty()) return text;
    if (where.line > 0) text.append(":").append(std::to_string(where.line));
    return text.append(": ");
  }
};

/// A run would not fit in host or GPU memory. Thrown before that memory is exhausted.
class MemoryError : public std::runtime_error {
 public:
  MemoryError(const std::string& message, bool is_on_gpu)
      : std::runtime_error(message), is_on_gpu_(is_on_gpu) {}

  bool is_on_gpu() const { return is_on_gpu_; }

 private:
  bool is_on_gpu_;
};

}  // namespace vrimmel
