// Copies of a run's per-agent arrays in a form that does not depend on slots, for comparing
// backends.
#pragma once

#include "step/backend.hpp"

namespace vrimmel {

/// A number within a record, named as in "body.position.x".
struct Scalar {
  std::string name;
  size_t offset;
  size_t size;
  bool is_float;
};

/// One array, ordered by id, with any slots in it replaced by ids.
struct FieldCopy {
  std::vector<Scalar> scalars;
  size_t words_per_agent = 0;
  std::vector<uint32_t> words;
};

struct StateDump {
  std::vector<AgentId> ids;
  std::vector<FieldCopy> fields;
};

template <class Record, class Value>
void list_scalars(const Record& record, const Value& value, const std::string& name,
                  std::vector<Scalar>& scalars) {
  if constexpr (HasFields<Value>) {
    value.for_each_field([&](std::string_view field, const auto& member) {
      list_scalars(record, member, std::string(name).append(".").append(field), scalars);
    });
  } else if constexpr (std::ranges::range<Value>) {
    for (size_t i = 0; i < value.size(); ++i)
      list_scalars(record, value[i], name + '[' + std::to_string(i) + ']', scalars);
  } else {
    scalars.push_back(
        {name, offset_within(record, value), sizeof(Value), std::is_same_v<Value, float>});
  }
}

template <class Record>
FieldCopy field_copy(const std::string& name, const std::vector<Record>& records) {
  constexpr size_t kBytes = sizeof(Record);
  FieldCopy field{{}, (kBytes + 3) / 4, {}};
  const Record sample{};
  list_scalars(sample, sample, name, field.scalars);
  field.words.resize(records.size() * field.words_per_agent);
  if (!field.words.empty())
    std::memcpy(field.words.data(), records.data(), records.size() * kBytes);
  return field;
}

/// The agents, the persistent arrays that are indexed by id, and the output of the pass that has
/// just run.
StateDump dump_state(Backend& backend, Pass after);

}  // namespace vrimmel
