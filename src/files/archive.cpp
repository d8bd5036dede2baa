#include "files/archive.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <fstream>

namespace vrimmel {
namespace {

static_assert(std::endian::native == std::endian::little);

std::uint32_t checksum_with(std::uint32_t before, std::string_view bytes) {
  if (bytes.empty()) return before;  // Given a null pointer, zlib would reset the CRC.
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

ArchiveWriter::ArchiveWriter(const std::filesystem::path& file, std::string_view title,
                             std::uint32_t format)
    : file_(file) {
  write(std::string(title) + '\n');
  write_number(format);
}

template <class Number>
void ArchiveWriter::write_number(Number number) {
  write({reinterpret_cast<const char*>(&number), sizeof(number)});
}

void ArchiveWriter::write(std::string_view bytes) {
  checksum_ = checksum_with(checksum_, bytes);
  file_.write(bytes);
}

void ArchiveWriter::add_bytes(std::string_view name, std::string_view bytes) {
  for (const std::string_view text : {name, bytes}) {
    write_number<std::uint64_t>(text.size());
    write(text);
  }
}

void ArchiveWriter::commit() {
  write_number(checksum_);
  file_.commit();
}

ArchiveReader::ArchiveReader(const std::filesystem::path& file, std::string_view title,
                             std::uint32_t newest, std::string_view kind)
    : where_{file.string()}, kind_(kind) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  std::ifstream stream(file, std::ios::binary);
  if (!error && !stream) error = {errno, std::generic_category()};
  if (error) throw InputError(fmt::format("cannot read {}: {}", file.string(), error.message()));
  std::string first_line(title.size() + 1, '\0');
  stream.read(first_line.data(), std::ssize(first_line));
  if (first_line != std::string(title) + '\n')
    throw InputError(where_, fmt::format("this is no {}, or its beginning is damaged", kind));
  bytes_.resize(size);
  if (!stream.seekg(0).read(bytes_.data(), std::ssize(bytes_))) throw damaged();

  std::string_view rest(bytes_.data(), bytes_.size() - sizeof(std::uint32_t));
  std::string_view seal = std::string_view(bytes_.data(), bytes_.size()).substr(rest.size());
  if (take_number<std::uint32_t>(seal) != checksum_with(0, rest) || rest.size() < first_line.size())
    throw damaged();
  rest.remove_prefix(first_line.size());
  format_ = take_number<std::uint32_t>(rest);
  if (format_ > newest) {
    throw InputError(
        where_, fmt::format("format {} is newer than this program reads. Update Vrimmel", format_));
  }
  while (!rest.empty()) {
    const std::string name(take_text(rest));
    parts_[name] = take_text(rest);
  }
}

template <class Number>
Number ArchiveReader::take_number(std::string_view& rest) const {
  Number number = 0;
  if (rest.size() < sizeof(number)) throw damaged();
  rest.copy(reinterpret_cast<char*>(&number), sizeof(number));
  rest.remove_prefix(sizeof(number));
  return number;
}

std::string_view ArchiveReader::take_text(std::string_view& rest) const {
  const auto size = take_number<std::uint64_t>(rest);
  if (size > rest.size()) throw damaged();
  const std::string_view text = rest.substr(0, size);
  rest.remove_prefix(size);
  return text;
}

std::optional<std::string_view> ArchiveReader::bytes_of(const std::string& name) const {
  const auto found = parts_.find(name);
  return found == parts_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> ArchiveReader::names() const {
  std::vector<std::string> all;
  all.reserve(parts_.size());
  for (const auto& part : parts_) all.push_back(part.first);
  return all;
}

InputError ArchiveReader::damaged() const {
  return {where_,
          fmt::format("the {} is damaged or cut off. Use another copy, or begin again", kind_)};
}

}  // namespace vrimmel
