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

std::optional<LengthUnit> unit_named(std::string_view word) {
  if (word.ends_with('s') && word.size() > 2) word.remove_suffix(1);
  if (is_among(word, {"m", "metre", "meter"})) return LengthUnit::metres;
  if (is_among(word, {"cm", "centimetre", "centimeter"})) return LengthUnit::centimetres;
  if (is_among(word, {"mm", "millimetre", "millimeter"})) return LengthUnit::millimetres;
  return std::nullopt;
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

/// The indices of id, frame, x and y in `names`, with names.size() for any that is absent.
std::array<size_t, 4> places_in(const Words& names) {
  const auto place_of = [&](std::initializer_list<std::string_view> known) -> size_t {
    return std::ranges::find_if(names, [&](auto name) { return is_among(name, known); }) -
           names.begin();
  };
  return {
      place_of({"id", "persid", "ped_id", "agent_id", "track_id", "person_id", "agent", "person"}),
      place_of({"frame", "fr", "frame_id"}), place_of({"x", "pos_x"}), place_of({"y", "pos_y"})};
}

/// The column indices, if the line's first four words, ignoring units, name id, frame, x and y.
std::optional<std::array<size_t, 4>> columns_named(Words words) {
  std::erase_if(words, [](std::string_view word) { return unit_named(word).has_value(); });
  const std::array columns = places_in(words);
  // Prose that happens to use these words has others in front of them.
  if (words.size() < columns.size() || std::ranges::max(columns) >= columns.size()) return {};
  return columns;
}

/// As places_in(), using the first word of each cell.
std::array<size_t, 4> places_among(std::span<const std::string_view> cells) {
  std::vector<std::string> lowered;
  for (const std::string_view cell : cells) lowered.push_back(lower_case(cell));
  Words names;
  for (const std::string& cell : lowered)
    names.push_back(words_of(cell).empty() ? "" : words_of(cell).front());
  return places_in(names);
}

}  // namespace

bool TextHeader::is_heading(std::span<const std::string_view> cells) {
  return std::ranges::max(places_among(cells)) < cells.size();
}

void TextHeader::read_heading(std::span<const std::string_view> cells, const Location& where) {
  const std::array places = places_among(cells);
  const auto found =
      std::ranges::count_if(places, [&](size_t place) { return place < cells.size(); });
  if (found == std::ssize(places)) {
    columns = places;
  } else if (found >= 2) {
    throw InputError(
        where,
        "this heading does not tell which columns are id, frame, x and y. Name those four so");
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
  columns = columns_named(words).value_or(columns);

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
    if (is_among(words[i], {"ft", "feet", "px", "pixel", "pixels", "km", "dm", "inch", "inches"})) {
      throw InputError(
          where, fmt::format("the unit \"{}\" is not known. Convert to m, cm or mm", words[i]));
    }
  }
}

}  // namespace vrimmel
