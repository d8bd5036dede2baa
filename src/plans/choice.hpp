// Which features of a file are the floor, obstacles, walls and openings.
#pragma once

#include "plans/contents.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

struct Choice {
  Chosen floor;
  Chosen obstacles;
  Chosen walls;
  Chosen openings;
  Chosen bridges;               ///< They make water walkable, but no other obstacle.
  bool is_open_ground = false;  ///< The floor is the map's whole extent.
  bool takes_all = false;       ///< No selection was given, so all shapes are floor.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Throws InputError, listing the file's contents, if the options match nothing or are ambiguous.
Choice choose(const Features& features, const Source& source, Purpose purpose);

bool is_water(const Feature* feature);

/// Whether any layer or part of the file has JuPedSim's role name for that purpose.
bool marks(const Features& features, Purpose purpose);

}  // namespace vrimmel::plans
