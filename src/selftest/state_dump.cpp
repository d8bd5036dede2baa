#include "selftest/state_dump.hpp"

#include <algorithm>
#include <numeric>

namespace vrimmel {
namespace {

class StateDumper {
 public:
  StateDumper(Backend& backend, Pass after) {
    backend.read_agents([&](const Agent& agent) { agents_.push_back(agent); });
    backend.read_arrays(arrays_, [after](const ArraySpec& spec, const void*) {
      return spec.index == ArrayIndex::id || (spec.is_needed && spec.is_written_by(after));
    });
    order_.resize(agents_.size());
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::sort(order_, {}, [&](Slot slot) { return id_at(slot); });
  }

  StateDump dump() && {
    AgentColumns<HostArray> columns;
    for (const Slot slot : order_) {
      dump_.ids.push_back(id_at(slot));
      for_each_column([](const char*, auto& column, auto& value) { column.push_back(value); },
                      columns, agents_[slot]);
    }
    for_each_column([&](const char* name,
                        const auto& column) { dump_.fields.push_back(field_copy(name, column)); },
                    columns);
    for_each_array(
        {},
        [&](const ArraySpec& spec, const auto& values) {
          if (values.empty() || spec.items > 1) return;
          add(spec.name, [&](Slot slot) {
            return values[spec.index == ArrayIndex::id ? static_cast<size_t>(id_at(slot)) - 1
                                                       : slot];
          });
        },
        arrays_);
    if (!arrays_.neighbours.empty())
      add("neighbours", [&](Slot slot) { return neighbours_of(slot); });
    if (!arrays_.wall_planes.empty())
      add("wall_planes", [&](Slot slot) { return wall_planes_of(slot); });
    return std::move(dump_);
  }

 private:
  AgentId id_at(Slot slot) const { return agents_[slot].params.id; }

  template <class Read>
  void add(const char* name, Read read) {
    std::vector<decltype(read(Slot{}))> records;
    records.reserve(order_.size());
    for (const Slot slot : order_) records.push_back(read(slot));
    dump_.fields.push_back(field_copy(name, records));
  }

  std::array<AgentId, kMaxNeighbours> neighbours_of(Slot slot) const {
    std::array<AgentId, kMaxNeighbours> ids{};
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = arrays_.neighbours[list_index(slot, rank, kMaxNeighbours)];
      if (other != slot) ids[rank] = other < agents_.size() ? id_at(other) : AgentId{~0U};
    }
    return ids;
  }

  /// The half-planes beyond an agent's count are uninitialised, so they are left as zeros.
  std::array<HalfPlane<float>, kMaxWallPlanes> wall_planes_of(Slot slot) const {
    std::array<HalfPlane<float>, kMaxWallPlanes> planes{};
    const int count =
        std::min(kMaxWallPlanes, static_cast<int>(arrays_.surroundings[slot].wall_planes));
    for (int k = 0; k < count; ++k)
      planes[k] = arrays_.wall_planes[list_index(slot, k, kMaxWallPlanes)];
    return planes;
  }

  std::vector<Agent> agents_;
  HostArrays arrays_;
  std::vector<Slot> order_;
  StateDump dump_;
};

}  // namespace

StateDump dump_state(Backend& backend, Pass after) {
  return StateDumper(backend, after).dump();
}

}  // namespace vrimmel
