#include "plans/map_defaults.hpp"

#include "files/cells.hpp"
#include "files/text_file.hpp"
#include "plans/selector.hpp"

namespace vrimmel::plans {
namespace {

Chosen tagged(const Chosen& all, const Selection& selectors) {
  return matching(all, selectors, true);
}

template <class Test>
Chosen only(Chosen features, Test test) {
  std::erase_if(features, [&](const Feature* one) { return !test(*one); });
  return features;
}

bool is_outlined(const Feature& feature) {
  return !feature.areas.empty();
}

/// Reads lengths as OpenStreetMap writes them: "3", "2.5 m", "90 cm" or 4'6".
std::optional<double> metres_in_tag(std::string_view value) {
  const size_t end = std::min(value.find_first_not_of("0123456789.,-"), value.size());
  const std::optional<double> number = number_in_cell(value.substr(0, end));
  const std::string_view unit = trimmed(value.substr(end));
  if (!number || unit.empty() || unit == "m") return number;
  if (unit == "cm") return *number / 100.0;
  if (unit == "mm") return *number / 1000.0;
  if (unit == "ft") return *number * 0.3048;
  if (!unit.starts_with('\'')) return std::nullopt;
  return *number * 0.3048 +
         0.0254 * number_in_cell(unit.substr(1, unit.find('"') - 1)).value_or(0.0);
}

double number_tag(const Feature& feature, std::string_view key) {
  return metres_in_tag(feature.value_of(key)).value_or(0.0);
}

bool is_overhead(const Feature& feature) {
  constexpr double kHeadroom = 2.2;  // m
  return number_tag(feature, "building:min_level") >= 1.0 ||
         number_tag(feature, "min_height") >= kHeadroom;
}

/// The tag for those on foot overrules the general one.
bool is_passable(const Feature& feature) {
  const std::string_view foot = feature.value_of("foot");
  const std::string_view access = foot.empty() ? feature.value_of("access") : foot;
  return access != "no" && access != "private" && feature.value_of("locked") != "yes";
}

/// Indoors, a private door is still one for the building's own people.
bool is_usable_door(const Feature& feature) {
  return is_passable(feature) ||
         (feature.value_of("access") == "private" && feature.value_of("locked") != "yes");
}

bool is_fence_on_the_ground(const Feature& feature) {
  const std::string_view bridge = feature.value_of("bridge");
  return !is_overhead(feature) && (bridge.empty() || bridge == "no") &&
         feature.value_of("location") != "underground" && feature.value_of("tunnel") != "yes" &&
         std::ranges::any_of(levels_of(feature), [](const LevelRange& range) {
           return range.first <= 0.0 && range.second >= 0.0;
         });
}

void append_to(Chosen& all, const Chosen& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

Chosen rooms_in(const Chosen& all) {
  return tagged(all, {"indoor=room,corridor,area"});
}

Chosen buildings_in(const Chosen& all) {
  // Buildings with storeys count even at a negative layer, which may only mean something is above.
  const Chosen solid =
      tagged(all, {"building and building!=roof,carport,bridge and location!=underground"});
  return only(tagged(solid, {"layer!=-*", "building:levels and building:levels!=0"}),
              std::not_fn(is_overhead));
}

Choice town_defaults(const Chosen& all) {
  Choice choice{.obstacles = buildings_in(all), .is_open_ground = true};
  append_to(choice.obstacles, tagged(all, {kWater, kRivers, "leisure=swimming_pool"}));
  choice.walls = only(tagged(all, {kFences}), is_fence_on_the_ground);
  choice.openings = only(
      tagged(all,
             {"barrier=*gate,*stile,entrance,bollard,cycle_barrier,sally_port",
              "tunnel=building_passage",
              "highway and highway!=motorway*,trunk* and tunnel=yes,passage and layer!=-* and "
              "level!=-*",
              "highway and highway!=motorway*,trunk* and covered and layer!=-* and level!=-*"}),
      is_passable);
  // A covered street that is mapped as an area would open all the buildings that it touches.
  std::erase_if(choice.openings, [](const Feature* one) {
    return is_outlined(*one) && one->value_of("tunnel") != "building_passage";
  });
  choice.bridges = only(tagged(all, {"highway and bridge and highway!=motorway*", "man_made=pier"}),
                        is_passable);
  return choice;
}

Choice indoor_defaults(const Chosen& all, bool has_openings) {
  Choice choice{
      .floor = only(tagged(all, {"indoor=room,corridor,area", "railway=platform"}), is_outlined),
      .obstacles = tagged(all, {"indoor=column"})};
  // "door=no" is a doorway without a door.
  const Chosen doors = tagged(all, {"door=*", "indoor=door"});
  choice.openings = only(doors, is_usable_door);
  append_to(
      choice.openings,
      only(tagged(all, {"entrance and door!=* and indoor!=door", "barrier=*turnstile and door!=*"}),
           [&](const Feature& one) { return !doors.empty() && is_usable_door(one); }));
  const Chosen rooms = tagged(all, {"indoor=room"});
  choice.walls = tagged(all, {"indoor=wall"});
  if (has_openings || !doors.empty()) append_to(choice.walls, rooms);
  choice.joins_rooms = !has_openings && doors.empty() && !rooms.empty();
  return choice;
}

Choice imdf_defaults(const Chosen& all, bool has_openings) {
  const std::string not_floor =
      "opentobelow,column,structure,shaft,vegetation,brick,concrete,drywall,glass,wood";
  const std::string unenclosed =
      "walkway,unenclosedarea,footbridge,platform,ramp,steps,stairs,escalator,movingwalkway,road";
  const Chosen units = only(tagged(all, {"feature_type=unit,corridor"}), is_outlined);
  Choice choice{.floor = tagged(units, {"category!=" + not_floor})};
  choice.obstacles = tagged(units, {"category=" + not_floor});
  append_to(choice.obstacles, only(tagged(all, {"feature_type=fixture,kiosk"}), is_outlined));
  choice.doors = tagged(all, {"feature_type=opening"});
  const Chosen rooms = tagged(choice.floor, {"feature_type=unit and category!=" + unenclosed});
  if (has_openings || !choice.doors.empty()) choice.walls = rooms;
  choice.joins_rooms = choice.walls.empty() && rooms.size() > 1;
  return choice;
}

WaterKind kind_of_water(const Feature& feature) {
  const std::string_view natural = feature.value_of("natural");
  if (natural == "coastline") return WaterKind::coast;
  if (natural == "water") return WaterKind::area;
  const std::string_view waterway = feature.value_of("waterway");
  if (waterway != "river" && waterway != "canal") return WaterKind::none;
  return feature.lines.empty() ? WaterKind::area : WaterKind::river;
}

std::optional<double> tagged_width(const Feature& feature) {
  for (const std::string_view key : {"width", "door:width", "maxwidth:physical", "est_width"}) {
    const std::optional<double> metres = metres_in_tag(feature.value_of(key));
    if (metres >= 0.3 && metres <= 50.0) return metres;
  }
  return std::nullopt;
}

}  // namespace vrimmel::plans
