// Collects the kernel launches of one or more runs on one GPU, and sends them together.
//
// A run's World only alternates between a few values, which are kept in a table. So a step's
// launches are the same again and again, and are replayed as a graph. When several runs have the
// same kernel next, one launch serves them all.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>

#include "cuda/launches.hpp"

namespace vrimmel {

/// Each run is a member with a number. All functions but lock() need the lock.
template <class Device>
class LaunchQueue {
 public:
  using Kernel = typename Device::KernelHandle;
  using State = typename Device::State;

  struct Pending {
    Kernel kernel;
    uint32_t blocks;
    uint32_t world;  ///< An index into the table.
    bool may_wait;   ///< At the end of a list, it is kept back to be fused with the next step.
  };

  template <class... Arguments>
  explicit LaunchQueue(uint32_t members, Arguments... arguments)
      : device_(arguments...),
        members_(members),
        counters_(members),
        worlds_(size_t{kVersions} * members),
        worlds_on_device_(device_.allocate(sizeof(State) * worlds_.size())),
        counter_cells_(device_.allocate(sizeof(Counters) * members)) {
    device_.zero(counter_cells_.get(), sizeof(Counters) * members);
  }

  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  uint32_t join() {
    const auto spare = std::find_if(members_.begin(), members_.end(),
                                    [](const Member& member) { return !member.is_taken; });
    if (spare == members_.end()) throw std::logic_error("too many runs share a launch queue");
    spare->is_taken = true;
    return static_cast<uint32_t>(spare - members_.begin());
  }
  void leave(uint32_t member) { members_[member] = {}; }

  /// For calls that need no launch to have been sent.
  Device& device() { return device_; }
  /// For calls that must come after the member's launches.
  Device& device_after(uint32_t member) {
    if (!members_[member].pending.empty()) send(true);
    return device_;
  }
  Device& device_after_all() {
    send(true);
    return device_;
  }
  /// As device_after(), for calls that write to the member's memory.
  Device& device_for_writing(uint32_t member) {
    members_[member].are_counters_known = false;
    return device_after(member);
  }

  /// The index of a World in the table, to which it is copied if it is new.
  uint32_t index_of(uint32_t number, const State& world) {
    Member& member = members_[number];
    member.are_counters_known = false;
    auto& versions = member.versions;
    auto found = std::find_if(versions.begin(), versions.end(), [&](uint32_t index) {
      return std::memcmp(bytes_of(worlds_[index]), bytes_of(world), sizeof(State)) == 0;
    });
    if (found == versions.end()) found = add_version(number, world);
    std::rotate(versions.begin(), found, found + 1);
    return versions.front();
  }

  /// The member's launches that have not been sent, which it may edit.
  std::vector<Pending>& pending(uint32_t number) {
    Member& member = members_[number];
    return member.collects_beside ? member.beside : member.pending;
  }
  /// While this is on, pending() is the list for the device's second stream.
  void collect_beside(uint32_t member, bool is_on) { members_[member].collects_beside = is_on; }
  void join_streams() {
    send_beside();
    device_.join();
    used_beside_.clear();
  }
  void abandon(uint32_t member) {
    members_[member].pending.clear();
    members_[member].beside.clear();
  }

  /// While the queue is held, submit() does nothing, so that other members can add their launches.
  void hold(bool is_held) { is_held_ = is_held; }
  void submit() {
    if (is_held_) return;
    send_beside();
    send(false);
  }

  /// All members' counters lie side by side, so that one copy fetches them.
  View<Counters> counter_cell(uint32_t member) const {
    return {ResidentMemory{}, static_cast<Counters*>(counter_cells_.get()) + member, 1};
  }
  Counters read_counters(uint32_t number) {
    if (!members_[number].are_counters_known) {
      send(true);
      device_.copy_to_host(counters_.data(), counter_cells_.get(),
                           sizeof(Counters) * counters_.size());
      for (Member& member : members_) member.are_counters_known = true;
    }
    return counters_[number];
  }

 private:
  static constexpr uint32_t kVersions = 12;
  static constexpr size_t kMostGraphs = 32;
  static constexpr size_t kFewestInGraph = 4;

  struct Member {
    bool is_taken = false;
    bool are_counters_known = false;
    std::vector<uint32_t> versions;  ///< Indices into the table. The one used last comes first.
    std::vector<Pending> pending;
    std::vector<Pending> beside;
    bool collects_beside = false;
  };

  /// What is left to merge of a member's launches.
  struct Rest {
    const Pending* next;
    const Pending* end;
  };

  struct Replay {
    Launches<Kernel> launches;
    std::optional<typename Device::Graph> graph;  ///< Made when they come for the second time.
  };

  /// Padding is compared too. At worst, that takes an equal World for a new one.
  static const std::byte* bytes_of(const State& world) {
    return reinterpret_cast<const std::byte*>(&world);
  }

  auto add_version(uint32_t number, const State& world) {
    auto& versions = members_[number].versions;
    if (const auto count = static_cast<uint32_t>(versions.size()); count < kVersions) {
      versions.push_back(number * kVersions + count);
    } else {
      device_after(number);
      if (std::count(used_beside_.begin(), used_beside_.end(), versions.back()) > 0) join_streams();
    }
    const uint32_t index = versions.back();
    replays_.remove_if([index](const Replay& replay) {
      const std::vector<uint32_t>& used = replay.launches.worlds;
      // NOLINTNEXTLINE(modernize-use-ranges): nvcc 12.0 cannot compile all of std::ranges.
      return std::find(used.begin(), used.end(), index) != used.end();
    });
    std::memcpy(&worlds_[index], &world, sizeof(State));
    if (members_.size() > 1) {
      device_.begin_copy_to_device(static_cast<State*>(worlds_on_device_.get()) + index,
                                   &worlds_[index], sizeof(State));
    }
    return versions.end() - 1;
  }

  WorldTable<State> table() const {
    return {worlds_.data(), static_cast<const State*>(worlds_on_device_.get())};
  }

  void send_beside() {
    const auto has_some = [](const Member& member) { return !member.beside.empty(); };
    if (std::none_of(members_.begin(), members_.end(), has_some)) return;
    send(true);
    device_.beside([&] { send(true, &Member::beside); });
    used_beside_.insert(used_beside_.end(), merged_.worlds.begin(), merged_.worlds.end());
  }

  void send(bool sends_all, std::vector<Pending> Member::* list = &Member::pending) {
    rests_.clear();
    for (const Member& member : members_) {
      const Pending* first = (member.*list).data();
      const Pending* end = first + (member.*list).size();
      while (!sends_all && end != first && end[-1].may_wait) --end;
      rests_.push_back({first, end});
    }
    merged_.launches.clear();
    merged_.worlds.clear();
    while (merge_next()) {
    }
    for (size_t i = 0; i < members_.size(); ++i) {
      std::vector<Pending>& pending = members_[i].*list;
      pending.erase(pending.begin(), pending.begin() + (rests_[i].end - pending.data()));
    }
    launch_merged();
  }

  /// The member with the most left goes first, so that the others wait while it has extra kernels.
  bool merge_next() {
    const Rest longest = *std::max_element(rests_.begin(), rests_.end(), [](Rest a, Rest b) {
      return a.end - a.next < b.end - b.next;
    });
    if (longest.next == longest.end) return false;
    typename Launches<Kernel>::Launch launch{longest.next->kernel, 0,
                                             static_cast<uint32_t>(merged_.worlds.size()), 0};
    for (Rest& rest : rests_) {
      if (rest.next == rest.end || rest.next->kernel != launch.kernel) continue;
      launch.blocks = std::max(launch.blocks, rest.next->blocks);
      merged_.worlds.push_back(rest.next++->world);
      if (++launch.count == kWorldsPerLaunch) break;
    }
    launch.blocks = rounded_up(launch.blocks);
    merged_.launches.push_back(launch);
    return true;
  }

  /// Keeps five significant bits, so that a graph stays valid while the crowd changes a little.
  static uint32_t rounded_up(uint32_t blocks) {
    const uint32_t unit = std::max(std::bit_floor(blocks) / 16, 1U);
    return (blocks + unit - 1) / unit * unit;
  }

  void launch_merged() {
    if (merged_.launches.size() < kFewestInGraph) return device_.launch(table(), merged_);
    const auto found = std::find_if(replays_.begin(), replays_.end(),
                                    [&](const Replay& one) { return one.launches == merged_; });
    if (found == replays_.end()) {
      if (replays_.size() == kMostGraphs) replays_.pop_back();
      replays_.push_front({merged_, std::nullopt});
      return device_.launch(table(), merged_);
    }
    replays_.splice(replays_.begin(), replays_, found);
    std::optional<typename Device::Graph>& graph = found->graph;
    device_.replay(graph ? *graph : graph.emplace(device_.make_graph(table(), merged_)));
  }

  std::mutex mutex_;
  Device device_;
  std::vector<Member> members_;
  std::vector<Counters> counters_;
  std::vector<State> worlds_;
  typename Device::Memory worlds_on_device_;
  typename Device::Memory counter_cells_;
  std::list<Replay> replays_;          ///< The one used last comes first.
  std::vector<uint32_t> used_beside_;  ///< The worlds that the second stream may be reading.
  std::vector<Rest> rests_;
  Launches<Kernel> merged_;
  bool is_held_ = false;
};

}  // namespace vrimmel
