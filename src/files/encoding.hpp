#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vrimmel {

/// The code page of Excel and Notepad in Western Europe and the Americas.
inline constexpr int kWesternCodePage = 1252;

/// Converts to UTF-8 from UTF-8, from any encoding with a byte order mark, or else from the given
/// Windows code page. Empty if the bytes are none of these.
std::optional<std::string> decoded(std::string_view bytes, int code_page = kWesternCodePage);

/// The form of a user's name for something in which case and the encoding of accents do not count.
std::string case_folded(std::string_view text);

void append_utf8(std::string& text, char32_t code);

}  // namespace vrimmel
