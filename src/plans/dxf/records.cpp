#include "plans/dxf/records.hpp"

#include <fmt/format.h>

#include <charconv>

#include "files/text_file.hpp"

namespace vrimmel::plans::dxf {
namespace {

template <class Number>
bool read_all(std::string_view text, Number& number, auto... base) {
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
}

class Scanner {
 public:
  Scanner(std::string_view text, std::uint32_t lines_before) : rest_(text), line_(lines_before) {}

  /// Skips comments.
  std::optional<Group> next() {
    constexpr int kComment = 999;
    while (!rest_.empty()) {
      const std::string_view code = next_line();
      if (code.empty()) continue;
      Group group{};
      if (!read_all(code, group.code)) {
        throw Fault(line_, fmt::format("\"{}\" stands where a DXF file has a group code. Save the "
                                       "drawing again, as ASCII DXF",
                                       excerpt(code)));
      }
      group.value = next_line();
      group.line = line_;
      if (group.code != kComment) return group;
    }
    return std::nullopt;
  }

  const char* position() const { return rest_.data(); }
  std::uint32_t line() const { return line_; }

 private:
  std::string_view next_line() {
    std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++line_;
    while (!line.empty() && (line.front() == ' ' || line.front() == '\t')) line.remove_prefix(1);
    while (!line.empty() && (line.back() == ' ' || line.back() == '\t')) line.remove_suffix(1);
    return line;
  }

  std::string_view rest_;
  std::uint32_t line_;
};

/// Metres per drawing unit, for a value of $INSUNITS.
std::optional<double> metres_in(const Group& unit) {
  static const std::map<double, double> kMetres{
      {1, 0.0254}, {2, 0.3048},  {3, 1609.344}, {4, 0.001}, {5, 0.01},   {6, 1.0},
      {7, 1000.0}, {10, 0.9144}, {14, 0.1},     {15, 10.0}, {16, 100.0}, {21, 1200.0 / 3937.0}};
  const auto found = kMetres.find(number_in(unit));
  return found == kMetres.end() ? std::nullopt : std::optional(found->second);
}

class RecordSorter {
 public:
  void take(const Entity& entity) {
    if (entity.type == "SECTION") return begin_section(entity);
    if (entity.type == "ENDSEC") {
      has_entities_ = has_entities_ || section_ == "ENTITIES";
      section_ = {};
      list_ = nullptr;
    } else if (entity.type == "BLOCK" && section_ == "BLOCKS") {
      begin_block(entity);
    } else if (entity.type == "ENDBLK" && section_ == "BLOCKS") {
      list_ = nullptr;
    } else if (list_ != nullptr) {
      list_->push_back(entity);
    } else if (entity.type == "LAYER" && section_ == "TABLES") {
      const std::vector<Group> all = entity.groups();
      const Groups layer{all};
      const bool is_frozen = (layer.whole(70) & 1U) != 0;
      if (is_frozen) records_.frozen_layers.insert(case_folded(layer.text(2)));
      if (is_frozen || layer.number(62) < 0.0)
        records_.hidden_layers.insert(case_folded(layer.text(2)));
    } else if (entity.type == "SPATIAL_FILTER") {
      records_.has_clipping = true;
    }
  }

  Records finish(std::uint32_t last_line) && {
    if (has_entities_) return std::move(records_);
    throw Fault(last_line, section_ == "ENTITIES"
                               ? "the file ends in the middle of its entities. Is it cut off?"
                               : "the file has no ENTITIES section. Is it cut off, or no DXF?");
  }

 private:
  void begin_section(const Entity& entity) {
    const std::vector<Group> groups = entity.groups();
    section_ = Groups{groups}.text(2);
    list_ = section_ == "ENTITIES" ? &records_.entities : nullptr;
    for (const Groups& variable : Groups{groups}.split_at(9)) {
      if (const Group* unit = variable.find(70); unit != nullptr && variable.text(9) == "$INSUNITS")
        records_.metres_per_unit = metres_in(*unit);
    }
  }

  void begin_block(const Entity& entity) {
    constexpr unsigned kExternal = 4;
    const std::vector<Group> all = entity.groups();
    const Groups groups{all};
    Block& block = records_.blocks[case_folded(groups.text(2))];
    block = {groups.point(10), (groups.whole(70) & kExternal) != 0, {}, groups.text(1)};
    list_ = &block.entities;
  }

  Records records_;
  std::string_view section_;
  std::vector<Entity>* list_ = nullptr;
  bool has_entities_ = false;
};

}  // namespace

double number_in(const Group& group) {
  constexpr double kLargest = 1e30;  // So that a product of several cannot overflow.
  double number = 0.0;
  if (read_all(group.value, number) && std::abs(number) < kLargest) return number;
  // Some exporters write a decimal comma, following their locale.
  std::string plain(group.value.substr(group.value.starts_with('+') ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  if (read_all(plain, number) && std::abs(number) < kLargest) return number;
  throw Fault(group.line, fmt::format("\"{}\" is no number that group {} can have. Save the "
                                      "drawing again",
                                      excerpt(group.value), group.code));
}

const Group* Groups::find(int code) const {
  const auto found = std::ranges::find(all, code, &Group::code);
  return found == all.end() ? nullptr : &*found;
}

double Groups::number(int code, double otherwise) const {
  const Group* group = find(code);
  return group != nullptr ? number_in(*group) : otherwise;
}

unsigned Groups::whole(int code, unsigned otherwise) const {
  return static_cast<unsigned>(std::clamp(number(code, otherwise), 0.0, 2e9));
}

std::string_view Groups::text(int code) const {
  const Group* group = find(code);
  return group != nullptr ? group->value : std::string_view();
}

std::vector<double> Groups::numbers(int code) const {
  std::vector<double> numbers;
  for (const Group& group : all) {
    if (group.code == code) numbers.push_back(number_in(group));
  }
  return numbers;
}

std::vector<Coordinates> Groups::points(int code) const {
  std::vector<Coordinates> points;
  for (const Groups& part : split_at(code)) points.push_back(part.point(code));
  return points;
}

Groups Groups::before(int code) const {
  return {{all.begin(), std::ranges::find(all, code, &Group::code)}};
}

std::vector<Groups> Groups::split_at(int code) const {
  std::vector<Groups> parts;
  for (std::span<const Group> rest = all.subspan(before(code).all.size()); !rest.empty();) {
    parts.push_back({rest.first(1 + Groups{rest.subspan(1)}.before(code).all.size())});
    rest = rest.subspan(parts.back().all.size());
  }
  return parts;
}

std::vector<Group> Entity::groups() const {
  std::vector<Group> groups;
  Scanner scanner(body, line);
  while (const std::optional<Group> group = scanner.next()) groups.push_back(*group);
  return groups;
}

Records records_in(std::string_view text) {
  Scanner scanner(text, 0);
  RecordSorter sorter;
  std::optional<Entity> open;
  const char* start = scanner.position();
  const char* end = start;
  const auto close = [&] {
    if (open) sorter.take({open->type, {start, end}, open->line});
  };
  while (const std::optional<Group> group = scanner.next()) {
    if (group->code == 0 && (group->value != "VERTEX" || !open || open->type != "POLYLINE")) {
      if (group->value == "EOF") break;
      close();
      open = Entity{group->value, {}, scanner.line()};
      start = scanner.position();
    }
    end = scanner.position();
  }
  close();
  return std::move(sorter).finish(scanner.line());
}

std::string unescaped(std::string_view name) {
  constexpr std::string_view kEscape = "\\U+";
  constexpr size_t kDigits = 4;
  std::string plain;
  while (!name.empty()) {
    std::uint16_t code = 0;
    if (name.starts_with(kEscape) && name.size() >= kEscape.size() + kDigits &&
        read_all(name.substr(kEscape.size(), kDigits), code, 16) && code != 0) {
      append_utf8(plain, code);
      name.remove_prefix(kEscape.size() + kDigits);
    } else {
      plain += name.front();
      name.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace vrimmel::plans::dxf
