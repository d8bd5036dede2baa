#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "vrimmel/errors.hpp"

namespace vrimmel {

/// The file as UTF-8 with "\n" line ends, whether it was saved as UTF-8, UTF-16 or Latin-1.
/// `named_at` is where the file's name was given, for the InputError if it cannot be read.
std::string read_text_file(const std::filesystem::path& file, const Location& named_at = {});

/// Without blanks at either end, no-break spaces included.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// Cut to a length that suits a message, on one line.
std::string excerpt(std::string_view text);

}  // namespace vrimmel
