#pragma once

#include "scenario/load_shapes.hpp"

namespace vrimmel {

/// The tables listed under `key`; empty if the key is absent.
std::vector<Entry> tables_at(const Entry& parent, std::string_view key, std::string_view heading);

/// Reads `[[door]]`, `[[waypoint]]`, `[[waiting_area]]`, `[[queue]]` and `[measure]`.
void read_venue(const Entry& root, ShapeReader& shapes, Scenario& scenario);

/// From the table of a door or an exit.
Timetable read_timetable(const Entry& table);

/// Reads a group's `source`, which may also determine its count, and its `journey`.
void read_journey_of(const Entry& table, Group& group);

}  // namespace vrimmel
