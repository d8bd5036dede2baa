#include "selftest/first_difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

namespace vrimmel {
namespace {

struct Word {
  const char* name;
  bool is_float;
};

/// The names of a record's words. A longer field is a list of such records.
const std::vector<Word>& words_of(const std::string& field) {
  static const std::vector<Word> kBody{
      {".position.x", false}, {".position.y", false}, {".velocity.x", true}, {".velocity.y", true}};
  static const std::vector<Word> kPoint{{".x", false}, {".y", false}};
  static const std::vector<Word> kWhole{{"", false}};
  static const std::map<std::string, std::vector<Word>> kRecords{
      {"body", kBody},
      {"proposal", kBody},
      {"anchor", kPoint},
      {"target", kPoint},
      {"avoidance",
       {{".priority", true}, {".speed_limit", true}, {".has_inertia", true}, {".is_solid", true}}},
      {"bearing",
       {{".heading.x", true}, {".heading.y", true}, {".state", false}, {".group", false}}},
      {"flock", {{".x", true}, {".y", true}}},
      {"mind",
       {{".heading.x", true},
        {".heading.y", true},
        {".lead.x", true},
        {".lead.y", true},
        {".wish.x", true},
        {".wish.y", true},
        {".cruise", true},
        {".priority", true},
        {".steps_in_state", false},
        {".state", false}}},
      {"pace", {{".wanted", true}, {".free", true}, {".room_left", true}, {".room_right", true}}},
      {"traits", {{".id", false}, {".radius", true}, {".speed", true}, {".goal", false}}},
      {"progress",
       {{".triangle", false}, {".route_triangle", false}, {".corner", false}, {".status", false}}},
      {"surroundings",
       {{".clearance", true},
        {".wall_planes", false},
        {".near.first", false},
        {".near.count", false}}},
      {"wall_planes", {{".normal.x", true}, {".normal.y", true}, {".least", true}}},
      {"intent",
       {{".heading.x", true}, {".heading.y", true}, {".remaining", true}, {".radius", true}}}};
  const auto found = kRecords.find(field);
  return found != kRecords.end() ? found->second : kWhole;
}

Difference difference_at(const FieldCopy& expected, const FieldCopy& found, size_t index,
                         AgentId id) {
  const std::vector<Word>& record = words_of(expected.name);
  const size_t within = index % expected.words_per_agent;
  const Word& word = record[within % record.size()];
  const std::string item =
      expected.words_per_agent > record.size() ? fmt::format("[{}]", within / record.size()) : "";
  const auto text = [&](uint32_t bits) {
    return word.is_float ? fmt::format("{} (0x{:08x})", std::bit_cast<float>(bits), bits)
                         : fmt::format("{}", static_cast<int32_t>(bits));
  };
  return {0,
          "",
          static_cast<uint32_t>(id),
          expected.name + item + word.name,
          text(expected.words[index]),
          text(found.words[index])};
}

}  // namespace

std::optional<Difference> first_difference(const StateDump& expected, const StateDump& found) {
  const auto [ours, theirs] = std::ranges::mismatch(expected.ids, found.ids);
  if (ours != expected.ids.end() && (theirs == found.ids.end() || *ours < *theirs)) {
    return Difference{0, "", static_cast<uint32_t>(*ours), "presence", "present", "absent"};
  }
  if (theirs != found.ids.end()) {
    return Difference{0, "", static_cast<uint32_t>(*theirs), "presence", "absent", "present"};
  }

  std::optional<Difference> first;
  for (size_t i = 0; i < expected.fields.size(); ++i) {
    const FieldCopy& field = expected.fields[i];
    const size_t index =
        std::ranges::mismatch(field.words, found.fields[i].words).in1 - field.words.begin();
    if (index == field.words.size()) continue;
    const AgentId id = expected.ids[index / field.words_per_agent];
    if (!first || static_cast<uint32_t>(id) < first->agent) {
      first = difference_at(field, found.fields[i], index, id);
    }
  }
  return first;
}

std::optional<Difference> first_difference(const Counters& expected, const Counters& found) {
  std::optional<Difference> first;
  const auto compare = [&](const char* name, auto Counters::* counter) {
    if (first || expected.*counter == found.*counter) return;
    first = Difference{
        0, "", 0, name, std::to_string(expected.*counter), std::to_string(found.*counter)};
  };
  compare("steps", &Counters::step);
  compare("finished", &Counters::finished);
  compare("arrived", &Counters::arrived);
  compare("infeasible", &Counters::infeasible);
  compare("greatest_overlap", &Counters::greatest_overlap);
  compare("frames", &Counters::frames);
  compare("hash_of_departed", &Counters::hash_of_departed);
  return first;
}

}  // namespace vrimmel
