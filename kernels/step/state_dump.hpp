// Copies a run's arrays into a form that does not depend on slots, for comparing backends.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>

#include "step/backend.hpp"

namespace vrimmel {

template <class Executor>
class StateDumper {
 public:
  StateDumper(Executor& executor, const World& world, uint32_t slots)
      : executor_(executor),
        world_(world),
        traits_(copy(world.agents.params, slots)),
        order_(slots) {
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::sort(order_, {}, [&](Slot slot) { return traits_[slot].id; });
    for (const Slot slot : order_) result_.ids.push_back(traits_[slot].id);
  }

  StateDump after(Pass pass) && {
    for_each_column([&](const char* name, auto column) { add(name, column); }, world_.agents);
    switch (pass) {
      case Pass::walls:
        add("surroundings", world_.surroundings);
        add_wall_planes();
        break;
      case Pass::neighbours:
      case Pass::sight:
        add_neighbours();
        break;
      case Pass::journey:
        if (world_.settings.journeys.trips) add_by_id("trip", world_.itineraries.trips);
        break;
      case Pass::move:
        if (world_.settings.keeps_arrivals) add_by_id("arrival", world_.arrivals);
        break;
      case Pass::measure:
        if (world_.measurements.tracks.size() > 0) add_by_id("track", world_.measurements.tracks);
        break;
      case Pass::perceive:
        if (world_.settings.steering.has_avoidance_params)
          add("avoidance", world_.avoidance_params);
        if (world_.settings.steering.steering) add("bearing", world_.poses);
        if (world_.settings.steering.flocks) add("flock", world_.flocks);
        break;
      case Pass::steer:
        if (world_.settings.steering.steering) add_by_id("mind", world_.program.steering_states);
        [[fallthrough]];
      case Pass::route:
        add("intent", world_.preferred_headings);
        add("pace", world_.preferred_speeds);
        break;
      case Pass::avoid:
        add("proposal", world_.proposals);
        break;
      case Pass::overlaps:
        if (world_.settings.steering.solids) add("proposal", world_.proposals);
        if (world_.settings.model == WalkingModel::pedestrian) add("target", world_.targets);
        break;
      default:
        break;
    }
    return std::move(result_);
  }

 private:
  template <class T>
  std::vector<T> copy(View<T> view, size_t count) {
    std::vector<T> values(count);
    executor_.download(View<const T>(view), std::span<T>(values));
    return values;
  }

  template <class T>
  std::vector<T> copy_lists(View<T> view, int items) {
    return copy(view, (order_.size() / kListBlock + 1) * kListBlock * items);
  }

  template <class Read>
  void add_each(const char* name, Read read) {
    constexpr size_t kWords = sizeof(read(Slot{})) / sizeof(uint32_t);
    FieldCopy field{name, kWords, std::vector<uint32_t>(order_.size() * kWords)};
    for (size_t i = 0; i < order_.size(); ++i) {
      const auto value = read(order_[i]);
      std::memcpy(&field.words[i * kWords], &value, sizeof(value));
    }
    result_.fields.push_back(std::move(field));
  }

  template <class T>
  void add(const char* name, View<T> view) {
    const std::vector<T> values = copy(view, order_.size());
    add_each(name, [&](Slot slot) { return values[slot]; });
  }

  void add_neighbours() {
    const std::vector<Slot> lists = copy_lists(world_.neighbours, kMaxNeighbours);
    add_each("neighbours", [&](Slot slot) {
      std::array<AgentId, kMaxNeighbours> ids{};
      for (int rank = 0; rank < kMaxNeighbours; ++rank) {
        const Slot other = lists[list_index(slot, rank, kMaxNeighbours)];
        if (other != slot) ids[rank] = other < traits_.size() ? traits_[other].id : AgentId{~0U};
      }
      return ids;
    });
  }

  template <class T>
  void add_by_id(const char* name, View<T> view) {
    const std::vector<T> values = copy(view, view.size());
    add_each(name, [&](Slot slot) { return values[static_cast<size_t>(traits_[slot].id) - 1]; });
  }

  void add_wall_planes() {
    const std::vector<Surroundings> around = copy(world_.surroundings, order_.size());
    const std::vector<HalfPlane<float>> lists = copy_lists(world_.wall_planes, kMaxWallPlanes);
    add_each("wall_planes", [&](Slot slot) {
      std::array<HalfPlane<float>, kMaxWallPlanes> planes{};
      for (int k = 0; k < kMaxWallPlanes; ++k) {
        if (static_cast<uint32_t>(k) < around[slot].wall_planes) {
          planes[k] = lists[list_index(slot, k, kMaxWallPlanes)];
        }
      }
      return planes;
    });
  }

  Executor& executor_;
  const World& world_;
  std::vector<AgentParams> traits_;
  std::vector<Slot> order_;
  StateDump result_;
};

}  // namespace vrimmel
