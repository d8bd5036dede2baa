#include "simulation/checkpoint.hpp"

#include <fstream>
#include <numeric>

#include "files/sealed_file.hpp"
#include "vrimmel/run.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kTitle = "vrimmel checkpoint";
constexpr uint32_t kFormat = 1;
constexpr std::string_view kArrayPrefix = "array.";

// Records are stored as they lie in memory. Whoever changes one raises the format, and converts.
static_assert(sizeof(Counters) == 48 && sizeof(Corner) == 32 && sizeof(steering::Mind) == 40);
static_assert(sizeof(Body) == 16 && sizeof(Traits) == 16 && sizeof(Progress) == 16);
static_assert(sizeof(journeys::Trip) == 32 && sizeof(journeys::StationState) == 32);
static_assert(sizeof(DoorState) == 32 && sizeof(measuring::Trail) == 136);

}  // namespace

bool is_checkpoint(const std::filesystem::path& file) {
  std::string beginning(kTitle.size(), '\0');
  std::ifstream(file, std::ios::binary).read(beginning.data(), std::ssize(beginning));
  return beginning == kTitle;
}

void write_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& file) {
  SealedWriter writer(file, kTitle, kFormat);
  writer.add<char>("version", version());
  writer.add<uint64_t>("scenario", {&checkpoint.scenario, 1});
  writer.add<uint64_t>("meshes", {&checkpoint.meshes, 1});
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
  writer.commit();
}

Checkpoint read_checkpoint(const std::filesystem::path& file) {
  const SealedReader reader(file, kTitle, kFormat, "checkpoint");
  Checkpoint checkpoint{reader.value<uint64_t>("scenario"),
                        reader.value<uint64_t>("meshes"),
                        {reader.value<Counters>("counters"), {}, {}},
                        reader.part<uint32_t>("path_lengths"),
                        reader.part<Corner>("paths")};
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
  for (const std::string& name : reader.names()) {
    if (name.starts_with(kArrayPrefix))
      state.arrays[name.substr(kArrayPrefix.size())] = reader.part<uint32_t>(name);
  }
  return checkpoint;
}

}  // namespace vrimmel
