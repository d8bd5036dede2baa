#include "files/encoding.hpp"

#include <utf8proc.h>
#include <wx/convauto.h>
#include <wx/fontmap.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>

namespace vrimmel {

std::optional<std::string> decoded(std::string_view bytes, int code_page) {
  if (bytes.empty()) return std::string();
  // wxWidgets keeps its converters in unguarded tables.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const wxConvAuto converter(
      wxFontMapperBase::GetEncodingFromName("WINDOWS-" + std::to_string(code_page)));
  size_t length = 0;
  const wxWCharBuffer wide = converter.cMB2WC(bytes.data(), bytes.size(), &length);
  if (wide.data() == nullptr) return std::nullopt;
  std::string text;
  text.reserve(length);
  for (size_t i = 0; i < length; ++i) append_utf8(text, wide[i]);
  return text;
}

std::string case_folded(std::string_view text) {
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t length = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &folded,
      // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the options are flags.
      static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, decltype(&std::free)> owner(folded, &std::free);
  return length < 0 ? std::string(text) : std::string(folded, folded + length);
}

void append_utf8(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t count = utf8proc_encode_char(static_cast<int32_t>(code), bytes.data());
  for (utf8proc_ssize_t i = 0; i < count; ++i) text += static_cast<char>(bytes.at(i));
}

}  // namespace vrimmel
