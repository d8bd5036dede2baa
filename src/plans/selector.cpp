#include "plans/selector.hpp"

#include <charconv>

#include "files/text_file.hpp"

namespace vrimmel::plans {
namespace {

std::vector<std::string> split(std::string_view text, std::string_view divider) {
  std::vector<std::string> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + divider.size())) {
    end = text.find(divider);
    parts.emplace_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) break;
  }
  return parts;
}

/// Case-insensitive match, with * as a wildcard. `pattern` must be case folded.
bool fits(std::string_view pattern, std::string_view given) {
  // A town has millions of tags, and nearly all fail this first test.
  const bool is_ascii = std::ranges::all_of(given, [](unsigned char c) { return c < 0x80; });
  size_t star = pattern.find('*');
  if (is_ascii && star == std::string_view::npos && given.size() != pattern.size()) return false;
  const std::string lower = is_ascii ? lower_case(given) : case_folded(given);
  std::string_view text = lower;
  if (star == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  for (text.remove_prefix(star);;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
}

}  // namespace

Selector::Selector(std::string_view text, bool is_for_map) : name_(case_folded(trimmed(text))) {
  if (!is_for_map || name_ == "*") return;
  for (const std::string& test : split(name_, " and ")) {
    const size_t sign = test.find('=');
    const bool is_negated = sign != std::string::npos && sign > 0 && test[sign - 1] == '!';
    tests_.push_back(
        {std::string(trimmed(test.substr(0, sign - size_t{is_negated}))),
         sign == std::string::npos ? std::vector<std::string>{} : split(test.substr(sign + 1), ","),
         is_negated});
  }
}

bool Selector::Test::passes(const Feature& feature) const {
  return is_negated != std::ranges::any_of(feature.properties, [&](const auto& property) {
           const std::string& value = property.second;
           if (!fits(key, property.first)) return false;
           if (values.empty()) return value != "no" && value != "false";
           return std::ranges::any_of(values, [&](const auto& one) { return fits(one, value); });
         });
}

bool Selector::matches(const Feature& feature) const {
  if (!tests_.empty())
    return std::ranges::all_of(tests_, [&](const Test& test) { return test.passes(feature); });
  const std::string_view role = feature.value_of(kRole);
  return fits(name_, feature.value_of(kLayer)) || (!role.empty() && name_ == role);
}

Chosen matching(const Chosen& among, std::span<const std::string> selectors, bool is_for_map) {
  std::vector<Selector> parsed;
  for (const std::string& text : selectors) parsed.emplace_back(text, is_for_map);
  Chosen found;
  std::ranges::copy_if(among, std::back_inserter(found), [&](const Feature* feature) {
    return std::ranges::any_of(parsed, [&](const Selector& one) { return one.matches(*feature); });
  });
  return found;
}

std::map<double, size_t> count_by_level(const Chosen& features) {
  std::map<double, size_t> levels;
  for (const Feature* feature : features) {
    for (const auto& [low, high] : levels_of(*feature)) {
      ++levels[low];
      if (high != low) ++levels[high];
    }
  }
  return levels;
}

std::vector<double> levels_from_the_ground(const Chosen& features) {
  std::vector<double> levels;
  for (const auto& [level, count] : count_by_level(features)) levels.push_back(level);
  std::ranges::sort(levels, {}, [](double level) { return std::pair(std::abs(level), -level); });
  return levels;
}

std::vector<LevelRange> levels_of(const Feature& feature) {
  std::vector<LevelRange> levels;
  for (const std::string_view key : {"level", "Level", "LEVEL", "repeat_on"}) {
    std::string value(feature.value_of(key));
    if (value.empty()) continue;
    std::ranges::replace(value, ',', ';');
    for (const std::string& part : split(value, ";")) {
      const char* end = part.data() + part.size();
      double from = 0.0;
      const auto first = std::from_chars(part.data() + (part.starts_with('+') ? 1 : 0), end, from);
      double to = from;
      if (first.ptr != end && *first.ptr == '-') std::from_chars(first.ptr + 1, end, to);
      if (first.ec == std::errc() && std::isfinite(from + to))
        levels.emplace_back(std::min(from, to) + 0.0, std::max(from, to) + 0.0);  // No "-0".
    }
  }
  return levels.empty() ? std::vector<LevelRange>{{0.0, 0.0}} : levels;
}

}  // namespace vrimmel::plans
