// What a map's features are taken for when no option says so. OpenStreetMap's tags are also those
// of GeoJSON that was exported from it.
#pragma once

#include "plans/choice.hpp"

namespace vrimmel::plans {

inline constexpr const char* kFences =
    "barrier=wall,fence,hedge,retaining_wall,city_wall,guard_rail";
inline constexpr const char* kWater =
    "natural=water,coastline and tunnel!=yes,culvert and covered!=yes";
inline constexpr const char* kRivers =
    "waterway=river,canal and tunnel!=yes,culvert,flooded and covered!=yes and "
    "location!=underground";

Chosen rooms_in(const Chosen& all);
/// Leaves out roofs, bridges and whatever else people walk under or over.
Chosen buildings_in(const Chosen& all);

Choice town_defaults(const Chosen& all);
/// Rooms are walled in only if there are doors, either among `all` or as `has_openings` says.
Choice indoor_defaults(const Chosen& all, bool has_openings);
Choice imdf_defaults(const Chosen& all, bool has_openings);

enum class WaterKind : std::uint8_t { none, area, river, coast };
WaterKind kind_of_water(const Feature& feature);

/// The width of a door, a gate, a bridge or a river in metres, if its tags give a plausible one.
std::optional<double> tagged_width(const Feature& feature);

}  // namespace vrimmel::plans
