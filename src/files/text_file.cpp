#include "files/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "files/byte_source.hpp"

namespace vrimmel {
namespace {

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && i + 1 < text.size() && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string text_from(std::string_view bytes, const std::filesystem::path& file,
                      const Location& named_at, int code_page) {
  std::optional<std::string> text = decoded(bytes, code_page);
  if (!text || text->find('\0') != std::string::npos) {
    throw InputError(named_at, fmt::format("cannot read {}: it is no text file, or is in an "
                                           "encoding that it does not declare. Save it as UTF-8",
                                           file.string()));
  }
  unify_line_ends(*text);
  return std::move(*text);
}

std::string read_text_file(const std::filesystem::path& file, const Location& named_at) {
  return text_from(read_bytes(file, named_at), file, named_at);
}

void for_each_line(const std::filesystem::path& file,
                   const std::function<void(std::string_view)>& visit, size_t most_bytes) {
  ByteSource source(file, {}, most_bytes);
  std::string bytes;
  for (bool more = true; more;) {
    more = source.append_piece(bytes);
    // UTF-16 has zero bytes, and cannot be cut after a "\n". Nor can text that has none.
    if (more && (bytes.find('\0') != std::string::npos || bytes.find('\n') == std::string::npos)) {
      source.append_rest(bytes);
      more = false;
    }
    const size_t whole_lines = more ? bytes.rfind('\n') + 1 : bytes.size();
    const std::string text = text_from(std::string_view(bytes).substr(0, whole_lines), file);
    bytes.erase(0, whole_lines);
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\n', start), text.size());
      visit(std::string_view(text).substr(start, end - start));
    }
  }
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
