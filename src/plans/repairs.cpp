#include "plans/repairs.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "plans/contents.hpp"

namespace vrimmel::plans {
namespace {

struct RepairMessage {
  std::string_view noun;
  std::string_view remedy;
};

// In the order of Flaw.
constexpr std::array kRepairMessages{RepairMessage{"repeated point", "removed"},
                                     RepairMessage{"repeated outline", "removed"},
                                     RepairMessage{"self-touching outline", "divided"},
                                     RepairMessage{"self-crossing outline", "divided"},
                                     RepairMessage{"loose end", "joined to the nearest line"},
                                     RepairMessage{"hairline gap", "closed with floor"},
                                     RepairMessage{"hairline slit", "closed with wall"},
                                     RepairMessage{"sliver", "removed"}};

}  // namespace

void Repairs::add(Flaw flaw, Coordinates where) {
  constexpr size_t kMostPlaces = 1000;
  Tally& tally = tallies_.at(static_cast<size_t>(flaw));
  if (++tally.count <= kMostPlaces) tally.places.push_back(where);
}

bool Repairs::change_the_shape() const {
  return !summary().empty();
}

void Repairs::report(PlanReading& reading) const {
  for (size_t i = 0; i < tallies_.size(); ++i) {
    const Tally& tally = tallies_.at(i);
    if (tally.count == 0) continue;
    reading.repairs.push_back(
        fmt::format("{} {}, {} {}", counted(tally.count, kRepairMessages.at(i).noun),
                    kRepairMessages.at(i).remedy, tally.count == 1 ? "at" : "the first at",
                    place_text(tally.places.front())));
    for (const Coordinates& place : tally.places) reading.repaired_at.push_back({place.x, place.y});
  }
}

std::string Repairs::summary() const {
  std::string words;
  for (auto i = static_cast<size_t>(Flaw::self_crossing); i < tallies_.size(); ++i) {
    if (const size_t count = tallies_.at(i).count; count > 0)
      words += (words.empty() ? "" : ", ") + counted(count, kRepairMessages.at(i).noun);
  }
  return words;
}

}  // namespace vrimmel::plans
