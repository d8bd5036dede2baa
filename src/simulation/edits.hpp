// How a run differs from its scenario. With its state, this is all that a checkpoint needs.
#pragma once

#include "routing/router.hpp"

namespace vrimmel {

struct AddedPerson {
  float radius;
  float speed;
  uint32_t first_frame;  ///< The first survey frame that includes the agent.
  uint32_t step;

  VRIMMEL_FIELDS(radius, speed, first_frame, step)
};

struct DoorEdit {
  uint32_t closable;  ///< The index of a door or an exit in Doors.
  uint32_t step;
  uint32_t access;

  VRIMMEL_FIELDS(closable, step, access)
};

/// The steps in which an agent stood at its goal, or had none, before it was given a new one.
struct IdleInterval {
  uint32_t id;
  uint32_t begin;
  uint32_t end;

  VRIMMEL_FIELDS(id, begin, end)
};

struct Edits {
  std::vector<AddedPerson> people;  ///< Their ids follow the scenario's.
  std::vector<LateGoal> goals;      ///< Their indices follow the scenario's goals.
  std::vector<DoorEdit> orders;
  std::vector<IdleInterval> rests;
  bool has_overrides = false;
  float fastest_override = 0.0F;  ///< As in CrowdBounds.
};

}  // namespace vrimmel
