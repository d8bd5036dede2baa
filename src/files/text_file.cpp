#include "files/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <numeric>
#include <vector>

#include "files/input_files.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](size_t i) {
    const char32_t first = static_cast<unsigned char>(bytes[i]);
    const char32_t second = static_cast<unsigned char>(bytes[i + 1]);
    return big_endian ? (first << 8U) | second : (second << 8U) | first;
  };
  std::string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit_at(i);
    if (code >= 0xd800 && code < 0xdc00 && i + 3 < bytes.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit_at(i) & 0x3ffU);
    }
    append_utf8(text, code);
  }
  return text;
}

bool is_utf8(std::string_view bytes) {
  int tail = 0;
  for (const unsigned char byte : bytes) {
    if (byte < 0x80 && tail == 0) continue;
    if (((byte & 0xc0U) == 0x80U) != (tail > 0)) return false;
    tail = tail > 0 ? tail - 1 : int{byte >= 0xc0} + int{byte >= 0xe0} + int{byte >= 0xf0};
  }
  return tail == 0;
}

std::string decoded(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    return from_utf16(bytes.substr(2), bytes[0] == '\xfe');
  }
  if (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
    return from_utf16(bytes, bytes[0] == '\0');
  }
  if (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  for (const unsigned char byte : bytes) append_utf8(text, byte);
  return text;
}

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && i + 1 < text.size() && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

/// Reads a file, or a pipe, piece by piece.
class Source {
 public:
  Source(const std::filesystem::path& file, Location named_at, size_t most_bytes = SIZE_MAX)
      : name_(file.string()),
        named_at_(std::move(named_at)),
        stream_(std::fopen(file.c_str(), "rb")),
        bytes_left_(most_bytes) {
    if (!stream_) throw system_error();
  }

  /// Returns whether there may be more.
  bool append_piece(std::string& bytes) {
    constexpr size_t kPiece = size_t{1} << 16U;
    const size_t before = bytes.size();
    require_small(before);
    bytes.resize(before + kPiece);
    bytes.resize(before +
                 std::fread(&bytes[before], 1, std::min(kPiece, bytes_left_), stream_.get()));
    bytes_left_ -= bytes.size() - before;
    if (std::ferror(stream_.get()) != 0) throw system_error();
    return bytes.size() == before + kPiece;
  }

  /// `bytes` is what has been read so far.
  std::string whole_text(std::string bytes) {
    std::error_code is_a_pipe;
    if (const size_t size = std::filesystem::file_size(name_, is_a_pipe); !is_a_pipe)
      require_small(std::min(size, bytes_left_));
    while (append_piece(bytes)) {
    }
    std::string text = decoded(bytes);
    require_text(text);
    unify_line_ends(text);
    return text;
  }

  void require_text(std::string_view text) const {
    if (text.find('\0') != std::string_view::npos)
      throw error("it is no text file. Save it as text");
  }

 private:
  void require_small(size_t bytes) const {
    if (bytes > size_t{1} << 31U) throw error("it is larger than 2 GiB. Save a part of it");
  }
  InputError error(const std::string& reason) const {
    return InputError(named_at_, fmt::format("cannot read {}: {}", name_, reason));
  }
  InputError system_error() const {
    return error(std::generic_category().message(errno) + ". Check the file's name and folder");
  }

  std::string name_;
  Location named_at_;
  std::unique_ptr<std::FILE, Close> stream_;
  size_t bytes_left_;
};

}  // namespace

void append_utf8(std::string& text, char32_t code) {
  const int tail = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
  constexpr std::array<char32_t, 4> kLead{0x00, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[tail] | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i)
    text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

std::string read_text_file(const std::filesystem::path& file, const Location& named_at) {
  remember_input(file);
  return Source(file, named_at).whole_text({});
}

void for_each_line(const std::filesystem::path& file,
                   const std::function<void(std::string_view)>& visit, size_t most_bytes) {
  Source source(file, {}, most_bytes);
  std::string text;
  bool more = source.append_piece(text);
  // UTF-16 text, and text with no "\n" in its first block, is converted whole, not streamed.
  if (text.find('\0') != std::string::npos || text.find('\n') == std::string::npos || !more) {
    text = source.whole_text(std::move(text));
    more = false;
  }
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  for (;;) {
    source.require_text(text);
    size_t start = 0;
    for (size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
      visit(std::string_view(text).substr(start, end - start));
    }
    text.erase(0, start);
    if (!more) break;
    more = source.append_piece(text);
  }
  if (!text.empty()) visit(text);
}

bool is_wkt_text(const std::string& given, const std::filesystem::path& folder) {
  const std::string lower = lower_case(given);
  if (given.find('(') == std::string::npos && !lower.ends_with(" empty")) return false;
  // A file's name may have brackets too, as in "plan (2).wkt".
  const size_t dot = lower.find_last_not_of("abcdefghijklmnopqrstuvwxyz");
  const bool has_extension = dot + 1 < lower.size() && lower[dot] == '.';
  std::error_code ignored;
  return !has_extension && !std::filesystem::is_regular_file(folder / given, ignored);
}

std::string_view trimmed(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\n", "\r", "\xc2\xa0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  // Also lower U+00C0 to U+00DE, except the multiplication sign.
  for (size_t i = 1; i < lower.size(); ++i) {
    const auto byte = static_cast<unsigned char>(lower[i]);
    if (lower[i - 1] == '\xc3' && byte >= 0x80 && byte <= 0x9e && byte != 0x97)
      lower[i] = static_cast<char>(byte + 0x20);
  }
  return lower;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t best =
          std::min({diagonal + (c == b[j - 1] ? 0 : 1), row[j] + 1, row[j - 1] + 1});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string excerpt(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string part(text.substr(0, length));
  std::ranges::replace_if(part, [](unsigned char c) { return c < ' '; }, ' ');
  return length < text.size() ? part + "..." : part;
}

}  // namespace vrimmel
