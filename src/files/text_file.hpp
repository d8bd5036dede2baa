#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "files/encoding.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel {

/// The file as UTF-8 with "\n" line ends, from any encoding that decoded() reads.
/// `named_at` is where the file's name was given, for the InputError if it cannot be read.
std::string read_text_file(const std::filesystem::path& file, const Location& named_at = {});

/// The same for bytes that were read already.
std::string text_from(std::string_view bytes, const std::filesystem::path& file,
                      const Location& named_at = {}, int code_page = kWesternCodePage);

/// Reads a text file of any size line by line.
void for_each_line(const std::filesystem::path& file,
                   const std::function<void(std::string_view)>& visit,
                   std::size_t most_bytes = SIZE_MAX);

/// Whether `given` is WKT text rather than the name of a file in `folder`.
bool is_wkt_text(const std::string& given, const std::filesystem::path& folder);

/// Strips whitespace, including no-break spaces, from both ends.
std::string_view trimmed(std::string_view text);
/// Changes only A to Z, which is enough for keywords. Names need case_folded().
std::string lower_case(std::string_view text);

/// The Levenshtein distance, in bytes.
size_t edit_distance(std::string_view a, std::string_view b);

/// As in "1 wall" and "2 walls".
std::string counted(size_t count, std::string_view noun);

/// Truncates text to one short line, for quoting in a message.
std::string excerpt(std::string_view text);

}  // namespace vrimmel
