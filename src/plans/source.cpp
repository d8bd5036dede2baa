#include "plans/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <toml++/toml.h>
#include <algorithm>
#include <cmath>
#include <sstream>

namespace vrimmel::plans {
namespace {

std::string for_shell(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_.,=:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string spelled(const Source& source, std::string key, const std::string& as_flag,
                    const std::string& as_value) {
  if (source.file.empty()) return fmt::format("it in a file, with {} = {}", key, as_value);
  if (source.spelling == Source::Spelling::flags) {
    std::ranges::replace(key, '_', '-');
    return fmt::format("--{} {}", key, as_flag);
  }
  return has_any(source.options)
             ? fmt::format("{} = {}", key, as_value)
             : fmt::format("{{ file = {}, {} = {} }}", in_quotes(source.text), key, as_value);
}

struct Setting {
  std::string key;
  std::string as_toml;
  std::vector<std::string> as_flags;
};

std::vector<Setting> settings_in(const PlanOptions& options) {
  std::vector<Setting> settings;
  const auto add = [&](const char* key, const auto& value) {
    if (value) settings.push_back({key, fmt::to_string(*value), {fmt::to_string(*value)}});
  };
  const auto add_list = [&](const char* key, const std::optional<Selection>& list) {
    if (!list) return;
    Selection quoted;
    Selection words;
    std::ranges::transform(*list, std::back_inserter(quoted), in_quotes);
    std::ranges::transform(*list, std::back_inserter(words), for_shell);
    settings.push_back(
        {key, quoted.size() == 1 ? quoted[0] : fmt::format("[{}]", fmt::join(quoted, ", ")),
         words});
  };
  const auto add_points = [&](const char* key, const std::vector<Position>& points) {
    std::vector<double> numbers;
    for (const Position& point : points) numbers.insert(numbers.end(), {point.x, point.y});
    if (numbers.empty()) return;
    settings.push_back({key,
                        fmt::format("[{}]", fmt::join(numbers, ", ")),
                        {fmt::format("{}", fmt::join(numbers, ","))}});
  };
  add_list("select", options.select);
  add_list("obstacles", options.obstacles);
  add_list("walls", options.walls);
  add_list("openings", options.openings);
  add("level", options.level);
  if (options.unit)
    add_list("unit", Selection{std::string(kUnitNames.at(static_cast<size_t>(*options.unit)))});
  add("scale", options.scale);
  add("width", options.width);
  add("wall_thickness", options.wall_thickness);
  add("tolerance", options.tolerance);
  add("piece", options.piece);
  if (options.origin) add_points("origin", {*options.origin});
  add_points("crop", options.crop);
  return settings;
}

std::string keys_of(const PlanOptions& options) {
  std::vector<std::string> keys;
  for (const Setting& setting : settings_in(options))
    keys.push_back(setting.key + " = " + setting.as_toml);
  return fmt::format("{}", fmt::join(keys, ", "));
}

}  // namespace

std::string Source::option(const PlanOptions& added) const {
  if (file.empty()) return "a file, with " + keys_of(added);
  if (spelling == Spelling::table) return has_any(options) ? keys_of(added) : as_toml(text, added);
  std::vector<std::string> flags;
  for (Setting& setting : settings_in(added)) {
    std::ranges::replace(setting.key, '_', '-');
    for (const std::string& word : setting.as_flags)
      flags.push_back(
          fmt::format("--{}{}{}", setting.key, word.starts_with('-') ? '=' : ' ', word));
  }
  return fmt::format("{}", fmt::join(flags, " "));
}

PlanOptions with(PlanOptions options, const PlanOptions& added) {
  const auto take = [&](auto member) {
    if (added.*member) options.*member = added.*member;
  };
  for (const auto selection :
       {&PlanOptions::select, &PlanOptions::obstacles, &PlanOptions::walls, &PlanOptions::openings})
    take(selection);
  take(&PlanOptions::level);
  take(&PlanOptions::unit);
  take(&PlanOptions::width);
  return options;
}

std::string Source::option(std::string_view key, std::string_view value) const {
  return spelled(*this, std::string(key), for_shell(value), in_quotes(value));
}

std::string Source::option(std::string_view key, double value) const {
  const std::string number = fmt::format("{:g}", value);
  return spelled(*this, std::string(key), number, number);
}

void validate_options(const Source& source) {
  const PlanOptions& options = source.options;
  const auto require = [&](std::string_view name, std::optional<double> value, double least,
                           double most) {
    if (!value || (*value >= least && *value <= most)) return;
    throw InputError(source.named_at, fmt::format("{} = {} is out of range. Give {:g} to {:g}",
                                                  name, *value, least, most));
  };
  require("level", options.level, -1000.0, 1000.0);
  require("scale", options.scale, 1e-6, 1000.0);
  require("width", options.width, 0.01, 100.0);
  require("wall_thickness", options.wall_thickness, 0.001, 10.0);
  require("tolerance", options.tolerance, 0.0, 1.0);
  require("piece", options.piece, 1.0, 1e9);
  if (options.origin) {
    require("the origin's longitude", options.origin->x, -180.0, 180.0);
    require("the origin's latitude", options.origin->y, -90.0, 90.0);
  }
  const auto is_finite = [](Position corner) { return std::isfinite(corner.x + corner.y); };
  if (options.crop.size() == 1 || !std::ranges::all_of(options.crop, is_finite)) {
    throw InputError(source.named_at,
                     "crop needs x and y of two opposite corners of a box, or of each corner of a "
                     "polygon");
  }
  if (options.unit && options.scale)
    throw InputError(source.named_at, "both a unit and a scale are given. Remove one of them");
}

bool has_any(const PlanOptions& options) {
  return !settings_in(options).empty();
}

std::string in_quotes(std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return std::move(quoted).str();
}

std::string as_toml(const std::string& file, const PlanOptions& options) {
  if (!has_any(options)) return in_quotes(file);
  return fmt::format("{{ file = {}, {} }}", in_quotes(file), keys_of(options));
}

}  // namespace vrimmel::plans
