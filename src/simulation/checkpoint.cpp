#include "simulation/checkpoint.hpp"

#include <fstream>
#include <numeric>

#include "files/archive.hpp"
#include "simulation/record_layouts.hpp"
#include "vrimmel/run.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kTitle = "vrimmel checkpoint";
constexpr uint32_t kFormat = 2;
constexpr std::string_view kArrayPrefix = "array.";

std::string name_of_field(const RecordLayout& layout, const RecordField& field) {
  return field.name.empty() ? layout.part : layout.part + '.' + field.name;
}

/// Stores each field of an array of records as a part of its own.
class FieldWriter {
 public:
  explicit FieldWriter(ArchiveWriter& file) : file_(file) {}

  /// A last record that is cut short is filled up with zeros.
  template <class T>
  void add(std::string_view part, std::span<const T> values) {
    const RecordLayout& layout = layout_of(part);
    const std::span<const std::byte> bytes = std::as_bytes(values);
    const size_t count = (bytes.size() + layout.size - 1) / layout.size;
    for (const RecordField& field : layout.fields) {
      std::vector<std::byte> column(count * field.size);
      for (size_t i = 0, at = field.offset; at < bytes.size(); ++i, at += layout.size)
        std::memcpy(&column[i * field.size], &bytes[at], std::min(field.size, bytes.size() - at));
      file_.add<std::byte>(name_of_field(layout, field), column);
    }
  }

 private:
  ArchiveWriter& file_;
};

/// Puts records together from the fields that a file has, in either format.
class FieldReader {
 public:
  explicit FieldReader(const ArchiveReader& file) : file_(file) {}

  bool has(std::string_view part) const {
    const RecordLayout& layout = layout_of(part);
    return std::ranges::any_of(layout.fields, [&](const RecordField& field) {
      return column_of(layout, field).has_value();
    });
  }

  template <class T>
  std::vector<T> part(std::string_view name) const {
    const RecordLayout& layout = layout_of(name);
    std::vector<T> values;
    for (const RecordField& field : layout.fields) {
      const std::optional<Column> column = column_of(layout, field);
      if (!column) continue;
      const size_t count = (column->bytes.size() + column->stride - 1) / column->stride;
      values.resize(std::max(values.size(), count * layout.size / sizeof(T)));
      auto* records = reinterpret_cast<char*>(values.data());
      for (size_t i = 0, at = column->offset; at < column->bytes.size(); ++i, at += column->stride)
        column->bytes.copy(records + i * layout.size + field.offset, field.size, at);
    }
    return values;
  }

  template <class T>
  T value(std::string_view name) const {
    const std::vector<T> values = part<T>(name);
    if (values.size() != 1) throw damaged();
    return values.front();
  }

  InputError damaged() const { return file_.damaged(); }

 private:
  struct Column {
    std::string_view bytes;
    size_t offset;
    size_t stride;
  };

  std::optional<Column> column_of(const RecordLayout& layout, const RecordField& field) const {
    if (const auto bytes = file_.bytes_of(name_of_field(layout, field)))
      return Column{*bytes, 0, field.size};
    // Format 1 has whole records.
    const auto whole = file_.bytes_of(layout.part);
    const auto old = std::ranges::find(layouts_of_format_1(), layout.part, &RecordLayout::part);
    if (!whole || old == layouts_of_format_1().end()) return std::nullopt;
    const auto found = std::ranges::find(old->fields, field.name, &RecordField::name);
    if (found == old->fields.end()) return std::nullopt;
    return Column{*whole, found->offset, old->size};
  }

  const ArchiveReader& file_;
};

void write_edits(const Edits& edits, FieldWriter& writer) {
  std::vector<StoredGoal> goals;
  std::vector<uint32_t> exits;
  for (const LateGoal& goal : edits.goals) {
    goals.push_back({static_cast<uint32_t>(goal.kind), goal.route, goal.has_areas ? 1U : 0U,
                     goal.point, goal.direction, static_cast<uint32_t>(goal.exits.size())});
    std::ranges::copy(goal.exits, std::back_inserter(exits));
  }
  const uint32_t has_overrides = edits.has_overrides ? 1 : 0;
  writer.add<AddedPerson>("edits.people", edits.people);
  writer.add<StoredGoal>("edits.goals", goals);
  writer.add<uint32_t>("edits.exits", exits);
  writer.add<DoorOrder>("edits.doors", edits.orders);
  writer.add<Rest>("edits.rests", edits.rests);
  writer.add<uint32_t>("edits.has_wishes", {&has_overrides, 1});
  writer.add<float>("edits.fastest_wish", {&edits.fastest_override, 1});
}

Edits read_edits(const FieldReader& reader) {
  Edits edits{reader.part<AddedPerson>("edits.people"),
              {},
              reader.part<DoorOrder>("edits.doors"),
              reader.part<Rest>("edits.rests"),
              reader.value<uint32_t>("edits.has_wishes") != 0};
  if (reader.has("edits.fastest_wish"))
    edits.fastest_override = reader.value<float>("edits.fastest_wish");
  const std::vector<uint32_t> all_exits = reader.part<uint32_t>("edits.exits");
  auto exits = all_exits.begin();
  for (const StoredGoal& goal : reader.part<StoredGoal>("edits.goals")) {
    if (goal.kind > static_cast<uint32_t>(GoalKind::own_point) ||
        goal.exits > all_exits.end() - exits) {
      throw reader.damaged();
    }
    edits.goals.push_back({static_cast<GoalKind>(goal.kind),
                           goal.route,
                           goal.has_areas != 0,
                           goal.point,
                           goal.direction,
                           {exits, exits + goal.exits}});
    exits += goal.exits;
  }
  return edits;
}

}  // namespace

bool is_checkpoint(const std::filesystem::path& file) {
  std::string beginning(kTitle.size(), '\0');
  std::ifstream(file, std::ios::binary).read(beginning.data(), std::ssize(beginning));
  return beginning == kTitle;
}

void write_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& file) {
  ArchiveWriter archive(file, kTitle, kFormat);
  archive.add<char>("version", version());
  archive.add<uint64_t>("scenario", {&checkpoint.scenario, 1});
  archive.add<uint64_t>("meshes", {&checkpoint.meshes, 1});
  FieldWriter writer(archive);
  writer.add<Counters>("counters", {&checkpoint.state.counters, 1});
  AgentColumns<HostArray> columns;
  for (const Agent& agent : checkpoint.state.agents) {
    for_each_column([](const char*, auto& column, auto& value) { column.push_back(value); },
                    columns, agent);
  }
  for_each_column(
      [&]<class T>(const char* name, const std::vector<T>& column) { writer.add<T>(name, column); },
      columns);
  for (const auto& [name, words] : checkpoint.state.arrays)
    writer.add<uint32_t>(std::string(kArrayPrefix) + name, words);
  writer.add<uint32_t>("path_lengths", checkpoint.path_lengths);
  writer.add<Corner>("paths", checkpoint.paths);
  if (checkpoint.edits) write_edits(*checkpoint.edits, writer);
  archive.commit();
}

Checkpoint read_checkpoint(const std::filesystem::path& file) {
  const ArchiveReader archive(file, kTitle, kFormat, "checkpoint");
  const FieldReader reader(archive);
  Checkpoint checkpoint{archive.value<uint64_t>("scenario"),
                        archive.value<uint64_t>("meshes"),
                        {reader.value<Counters>("counters"), {}, {}},
                        reader.part<uint32_t>("path_lengths"),
                        reader.part<Corner>("paths"),
                        std::nullopt};
  if (std::accumulate(checkpoint.path_lengths.begin(), checkpoint.path_lengths.end(), size_t{0}) !=
      checkpoint.paths.size()) {
    throw reader.damaged();
  }
  RunState& state = checkpoint.state;
  AgentColumns<HostArray> columns;
  for_each_column(
      [&]<class T>(const char* name, std::vector<T>& column) {
        column = reader.part<T>(name);
        if (column.size() != state.counters.slots) throw reader.damaged();
      },
      columns);
  state.agents.resize(state.counters.slots);
  for (size_t i = 0; i < state.agents.size(); ++i) {
    for_each_column([i](const char*, auto& value, auto& column) { value = column[i]; },
                    state.agents[i], columns);
  }
  if (reader.has("edits.people")) checkpoint.edits = read_edits(reader);
  for (const RecordLayout& layout : record_layouts()) {
    if (layout.part.starts_with(kArrayPrefix) && reader.has(layout.part))
      state.arrays[layout.part.substr(kArrayPrefix.size())] = reader.part<uint32_t>(layout.part);
  }
  // A run that has not looked for progress so far is not to be taken for stuck.
  if (archive.bytes_of("counters")) state.counters.last_progress = state.counters.step;
  return checkpoint;
}

}  // namespace vrimmel
