// Edits a run between two steps. An edit downloads the state, changes it and the scene on the host,
// and uploads both, as restoring a checkpoint does. So it needs no special backend code, but costs
// about a step however small it is. Only preferred velocities take a faster path.
#pragma once

#include "bake/bake.hpp"
#include "simulation/binding.hpp"
#include "simulation/edits.hpp"
#include "simulation/revision.hpp"
#include "vrimmel/changes.hpp"

namespace vrimmel {

/// An edit that throws InputError has changed nothing.
class Editor {
 public:
  /// Both arguments must outlive the editor.
  Editor(Baked& baked, Backend& backend);

  void add(const Newcomers& newcomers);
  void remove(std::span<const uint32_t> ids);
  void set_goals(std::span<const uint32_t> ids, std::span<const Destination> goals,
                 std::string_view floor = {});
  void set_velocity_overrides(std::span<const uint32_t> ids, std::span<const Direction> velocities);
  void clear_overrides(std::span<const uint32_t> ids);
  /// Returns whether anything has changed. If so, the caller must rebuild the routes.
  bool edit_doors(std::span<const std::string> names, Opening opening);

  const std::vector<AddedPerson>& added() const { return edits_.people; }
  std::span<const IdleInterval> rests() const { return edits_.rests; }
  Edits edits() const;
  /// Reapplies a checkpoint's edits to an unedited run. False if they do not fit the scene.
  bool replay(const Edits& edits);
  /// Call this after the backend has restored a checkpoint's state.
  void adopt_restored_state(RunState& state);

 private:
  size_t people() const { return baked_.people + edits_.people.size(); }
  Revision begin() { return {backend_.save(), scene_}; }
  std::vector<Agent> bodies_of(const Newcomers& newcomers, const RowError& row_error) const;
  void bind(std::span<Agent> agents, std::span<const uint32_t> access_classes,
            std::span<const Destination> goals, std::string_view floor, const RowError& row_error);
  void note(const AddedPerson& person);
  void enable_closures(Revision& revision);
  void drop_unused_goals(RunState& state);
  void count_goals(const RunState& state);
  void size_scene();
  void commit(RunState& state, std::span<const Agent* const> newly_bound = {});
  void load(RunState& state, std::span<const Agent* const> newly_bound);

  Baked& baked_;
  Scene& scene_;
  Router& router_;
  Backend& backend_;
  size_t baked_goals_;
  uint32_t newcomers_class_;
  Edits edits_;
};

}  // namespace vrimmel
