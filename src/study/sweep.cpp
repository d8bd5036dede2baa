#include "study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files/text_file.hpp"
#include "scenario/toml_section.hpp"

namespace vrimmel {
namespace {

/// Splits at the commas that lie outside all strings and brackets. A TOML parser would reject bare
/// words, and lose the user's own spelling.
std::vector<std::string_view> split_list(std::string_view list, const Location& where) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < list.size() && depth >= 0; ++i) {
    const char letter = list[i];
    if (quote == '"' && letter == '\\') {
      ++i;
    } else if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '[' || letter == '{' || letter == '(') {
      ++depth;
    } else if (letter == ']' || letter == '}' || letter == ')') {
      --depth;
    } else if (letter == ',' && depth == 0) {
      parts.push_back(trimmed(list.substr(start, i - start)));
      start = i + 1;
    }
  }
  if (quote != 0 || depth != 0) {
    throw InputError(where, fmt::format("its {} do not pair up. Correct the list",
                                        quote != 0 ? "quotes" : "brackets"));
  }
  const std::string_view last = trimmed(list.substr(start));
  if (!last.empty()) parts.push_back(last);
  return parts;
}

SweepValue read_value(std::string_view text, const Location& where) {
  if (text.empty()) throw InputError(where, "a value is missing before a comma. Remove the comma");
  SweepValue value{std::string(text), std::string(text)};
  try {
    const toml::table parsed = toml::parse("value = " + value.written);
    value.shown = parsed["value"].value_exact<std::string>().value_or(value.written);
    // Other programs would not read TOML spellings such as 1_000 and 0x10 as numbers.
    value.is_number = parsed["value"].is_number() &&
                      text.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
  } catch (const toml::parse_error& error) {
    if (std::string_view("\"'[{").find(text.front()) != std::string_view::npos) {
      throw InputError(where, fmt::format("`{}` is not valid TOML: {}. Correct it", excerpt(text),
                                          error.description()));
    }
  }
  return value;
}

}  // namespace

Sweep parse_sweep(std::string_view text) {
  const Location where{"the sweep " + excerpt(text), 0};
  const size_t equals = std::min(text.find('='), text.size());
  Sweep sweep{std::string(trimmed(text.substr(0, equals))), {}};
  const std::string_view list = trimmed(text.substr(std::min(equals + 1, text.size())));
  if (sweep.key.empty() || !list.starts_with('[') || !list.ends_with(']')) {
    throw InputError(where,
                     "this is not a key and a list. Write it in quotes, as in "
                     "the sweep 'group.visitors.speed=[1.0, 1.3]'");
  }
  for (const std::string_view part : split_list(list.substr(1, list.size() - 2), where)) {
    if (std::ranges::find(sweep.values, part, &SweepValue::written) != sweep.values.end()) {
      throw InputError(where, fmt::format("`{}` is there twice. Remove one", excerpt(part)));
    }
    sweep.values.push_back(read_value(part, where));
  }
  if (sweep.values.empty()) throw InputError(where, "the list is empty. Give at least one value");
  return sweep;
}

}  // namespace vrimmel
