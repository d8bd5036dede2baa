// How a run differs from its scenario. With its state, this is all that a checkpoint needs.
#pragma once

#include "routing/router.hpp"

namespace vrimmel {

struct AddedPerson {
  float radius;
  float speed;
  uint32_t first_frame;  ///< Of the survey.
  uint32_t step;

  VRIMMEL_FIELDS(radius, speed, first_frame, step)
};

struct DoorOrder {
  uint32_t closable;  ///< As Doors counts them.
  uint32_t step;
  uint32_t access;

  VRIMMEL_FIELDS(closable, step, access)
};

/// The steps in which somebody stood at their goal, or had none, before they were sent on.
struct Rest {
  uint32_t id;
  uint32_t begin;
  uint32_t end;

  VRIMMEL_FIELDS(id, begin, end)
};

struct Edits {
  std::vector<AddedPerson> people;  ///< Their ids follow the scenario's.
  std::vector<LateGoal> goals;      ///< Likewise.
  std::vector<DoorOrder> orders;
  std::vector<Rest> rests;
  bool has_overrides = false;
  float fastest_override = 0.0F;  ///< As in Demands.
};

}  // namespace vrimmel
