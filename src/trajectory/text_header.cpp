#include "trajectory/text_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "files/text_file.hpp"
#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/plan_file.hpp"

namespace vrimmel {
namespace {

using Words = std::vector<std::string_view>;

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || c == '_';
}

/// Splits a line into runs of lower-case letters and underscores.
Words words_of(std::string_view line) {
  Words words;
  for (size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    end = std::find_if_not(line.begin() + start, line.end(), is_letter) - line.begin();
    if (end > start) words.push_back(line.substr(start, end - start));
  }
  return words;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, word) != names.end();
}

/// The number that follows `label`, with only blanks and punctuation between.
std::optional<double> number_after(std::string_view line, std::string_view label) {
  const size_t at = line.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  const size_t start = line.find_first_not_of(" \t:=;,\"\xc2\xa0", at + label.size());
  if (start == std::string_view::npos) return std::nullopt;
  std::string text(line.substr(start));
  std::ranges::replace(text, ',', '.');
  double value = 0.0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
    return std::nullopt;
  }
  return value;
}

/// The columns, if the line's first four words name them when units are ignored.
std::optional<TextColumns> columns_in_words(const Words& words) {
  constexpr size_t kColumns = 4;
  std::vector<std::string> names;
  for (const std::string_view word : words) {
    if (!unit_named(word) && word != "s" && names.size() < kColumns) names.emplace_back(word);
  }
  // Prose that happens to use these words has others in front of them.
  return columns_named(names);
}

void refuse_other_unit(std::string_view word, const Location& where) {
  if (!is_among(word, {"ft", "feet", "px", "pixel", "pixels", "km", "dm", "inch", "inches"}))
    return;
  throw InputError(where,
                   fmt::format("the unit \"{}\" is not known. Convert to m, cm or mm", word));
}

}  // namespace

void TextHeader::read_heading(std::span<const std::string> cells, const Location& where) {
  if (const std::optional<TextColumns> named = columns_named(cells)) {
    columns = *named;
    if (!unit) unit = columns.unit;
  } else if (count_known_columns(cells) >= 2 && !columns.is_named) {
    throw InputError(
        where,
        "this heading does not tell which columns are id, frame or time, x and y. Name "
        "those four so, or give the setting columns");
  } else if (columns.is_named && cells.size() >= columns.needed()) {
    const std::string word = lower_case(cells[columns.x]);
    refuse_other_unit(word, where);
    if (const std::optional<LengthUnit> stated = unit_named(word)) unit = stated;
    if (cells[columns.when] == "ms") columns.seconds_per_unit = 0.001;
  }
}

bool TextHeader::read_description(std::string_view line, const Location& where) {
  if (line.find(kDescriptionKey) >= line.find('{')) return false;
  const size_t start = std::min(line.find('{'), line.size());
  run = description_from_json(line.substr(start, line.rfind('}') + 1 - start), where);
  return true;
}

void TextHeader::read(std::string_view line, const Location& where) {
  // The description holds user-chosen names, which must not be parsed as a frame rate or a unit.
  if (read_description(line, where)) return;
  const std::string text = lower_case(line);
  const Words words = words_of(text);
  if (words.size() > 1 && words[0] == "vrimmel" && words[1] == "trajectory") {
    written_by_vrimmel = true;
    if (const double format = number_after(text, "format").value_or(1);
        format > kTextTrajectoryFormat) {
      throw InputError(
          where, fmt::format("format {} is newer than this program reads. Update Vrimmel", format));
    }
  }
  if (const size_t at = text.find(kPlanChecksumLabel); at != std::string::npos) {
    plan_checksum = text.substr(at + kPlanChecksumLabel.size(), 16);
  }
  if (written_by_vrimmel && !rows) rows = number_after(text, "rows");
  if (written_by_vrimmel && !frames) frames = number_after(text, "frames");
  for (const std::string_view label : {"framerate", "frame rate", "frame_rate", "fps"}) {
    if (!frames_per_second) frames_per_second = number_after(text, label);
  }
  columns = columns_in_words(words).value_or(columns);

  // Take the unit only from lines about coordinates. Others may give that of a height or a speed.
  const bool is_about_x = std::ranges::any_of(words, [](std::string_view word) {
    return is_among(word, {"x", "pos_x", "coordinates", "positions", "unit", "units"});
  });
  for (size_t i = 1; is_about_x && i < words.size(); ++i) {
    if (!is_among(words[i - 1], {"x", "pos_x", "in", "unit", "units"})) continue;
    if (const std::optional<LengthUnit> named = unit_named(words[i])) {
      unit = named;
      return;
    }
    refuse_other_unit(words[i], where);
  }
}

}  // namespace vrimmel
