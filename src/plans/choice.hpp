// Which features of a file are the floor, obstacles, walls and openings.
#pragma once

#include "plans/contents.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

struct Choice {
  Chosen floor = {};
  Chosen obstacles = {};
  Chosen walls = {};
  Chosen openings = {};
  Chosen bridges = {};          ///< They make water walkable, but no other obstacle.
  Chosen doors = {};            ///< Only their doorways count.
  Chosen joinery = {};          ///< Windows and door frames. They close the outline of a building.
  Chosen sheet = {};            ///< A drawing's frame and title block, which are left out.
  bool is_open_ground = false;  ///< The floor is the map's whole extent.
  bool takes_all = false;       ///< No selection was given, so all shapes are floor.
  bool joins_rooms = false;     ///< The map has no doors, so its rooms get no walls.
  std::vector<std::string> notes = {};
  std::vector<std::string> warnings = {};
};

/// Throws InputError, listing the file's contents, if the options match nothing. Throws Undecided
/// if they leave the choice open.
Choice choose(const Features& features, const Source& source, Purpose purpose);

/// Whether any layer or part of the file has JuPedSim's role name for that purpose.
bool marks(const Features& features, Purpose purpose);

}  // namespace vrimmel::plans
