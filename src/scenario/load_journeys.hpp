#pragma once

#include <functional>

#include "scenario/toml_section.hpp"

namespace vrimmel {

/// Reads a shape that is given as text or as the name of a file.
using ShapeReader = std::function<Area(const Entry&)>;

/// `[[door]]`, `[[waypoint]]`, `[[waiting_area]]`, `[[queue]]` and `[measure]`.
void read_venue(const Entry& root, const ShapeReader& read_shape, Scenario& scenario);

/// From the table of a door or an exit.
Timetable read_timetable(const Entry& table);

/// A group's `source`, which may also settle its count, and its `pre_movement`, `journey` and
/// `exit_choice`.
void read_journey_of(const Entry& table, Group& group);

/// One name, or a list of them.
std::vector<std::string> read_names(const Entry& entry, std::string_view expected);

}  // namespace vrimmel
