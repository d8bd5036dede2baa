// A binary file of named parts, with a format number and a checksum:
//
//     title, "\n", format (u32), { name length (u64), name, size (u64), bytes }..., CRC-32 (u32)
//
// Numbers are little-endian, and the checksum covers all that comes before it.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "files/output_file.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel {

class ArchiveWriter {
 public:
  ArchiveWriter(const std::filesystem::path& file, std::string_view title, std::uint32_t format);

  template <class T>
  void add(std::string_view name, std::span<const T> values) {
    add_bytes(name, {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }
  /// Writes the checksum and renames the file into place.
  void commit();

 private:
  void add_bytes(std::string_view name, std::string_view bytes);
  template <class Number>
  void write_number(Number number);
  void write(std::string_view bytes);

  OutputFile file_;
  std::uint32_t checksum_ = 0;
};

/// Throws InputError if the file is of another kind, has a newer format or is damaged.
class ArchiveReader {
 public:
  /// `newest` is the highest format accepted. `kind` names the type of file in messages.
  ArchiveReader(const std::filesystem::path& file, std::string_view title, std::uint32_t newest,
                std::string_view kind);

  std::uint32_t format() const { return format_; }
  std::vector<std::string> names() const;
  /// Nothing if there is no such part.
  std::optional<std::string_view> bytes_of(const std::string& name) const;

  template <class T>
  std::vector<T> part(const std::string& name) const {
    const auto found = parts_.find(name);
    if (found == parts_.end() || found->second.size() % sizeof(T) != 0) throw damaged();
    std::vector<T> values(found->second.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), found->second.data(), found->second.size());
    return values;
  }

  template <class T>
  T value(const std::string& name) const {
    const std::vector<T> values = part<T>(name);
    if (values.size() != 1) throw damaged();
    return values.front();
  }

  InputError damaged() const;

 private:
  template <class Number>
  Number take_number(std::string_view& rest) const;
  std::string_view take_text(std::string_view& rest) const;

  Location where_;
  std::string kind_;
  std::uint32_t format_ = 0;
  std::vector<char> bytes_;
  std::map<std::string, std::string_view> parts_;
};

}  // namespace vrimmel
