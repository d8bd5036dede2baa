// Reads the plan itself. Where that needs a further option, each candidate is tried before one is
// advised, so that following the advice gives a plausible plan.
#include <fmt/format.h>

#include "plans/reader.hpp"

namespace vrimmel::plans {

Area Reader::read_plan(const Source& source) {
  validate_options(source);
  const std::optional<std::string> layer = layer_of_walls(source);
  if (!layer) return area(source, Purpose::plan);

  Reader of_walls = *this;
  std::optional<Area> within_walls;
  try {
    within_walls =
        of_walls.area({source.file, source.text, with(source.options, {.walls = Selection{*layer}}),
                       source.named_at, source.spelling},
                      Purpose::plan);
  } catch (const InputError&) {
    return area(source, Purpose::plan);
  }
  try {
    Area outlined = area(source, Purpose::plan);
    // Where doorways break the outline, only some of the rooms are enclosed.
    if (of_walls.outcome_.is_hull || outcome_.area >= 0.85 * of_walls.outcome_.area ||
        (reading_.doors.empty() && outcome_.area >= 0.6 * of_walls.outcome_.area))
      return outlined;
  } catch (const InputError&) {
    if (of_walls.outcome_.is_hull) throw;
  }
  *this = std::move(of_walls);
  return *within_walls;
}

std::optional<Reader::Advice> Reader::best_of(const std::vector<PlanOptions>& candidates,
                                              const Source& source, int depth) const {
  constexpr int kMostQuestions = 2;      // The layers or the level, and the unit.
  constexpr double kSmallestRoom = 4.0;  // m2
  constexpr double kConvincing = 0.4;
  std::optional<Advice> best;
  for (const PlanOptions& candidate : candidates) {
    Source changed = source;
    changed.options = with(source.options, candidate);
    std::optional<Advice> tried;
    try {
      Reader trial = *this;
      trial.read_plan(changed);
      const Outcome& outcome = trial.outcome_;
      if (outcome.area >= kSmallestRoom)
        tried = {candidate,
                 std::min(outcome.share_of_drawing, 1.0) * (outcome.is_hull ? 0.3 : 1.0)};
    } catch (const Undecided& further) {
      if (depth < kMostQuestions) tried = best_of(further.candidates, changed, depth + 1);
      if (tried) tried->options = with(candidate, tried->options);
    } catch (const InputError&) {
      continue;
    }
    // The candidates come in order of likelihood, so a later one must be clearly better.
    if (tried && (!best || tried->plausibility > 1.5 * best->plausibility)) best = tried;
    if (best && (best->plausibility >= kConvincing || candidate.unit)) break;
  }
  return best;
}

Area Reader::plan(const Source& source) {
  constexpr double kLeastPlausible = 0.02;
  const Reader before = *this;
  try {
    Area read = read_plan(source);
    plan_ = source;
    plan_->text.clear();
    return read;
  } catch (const Undecided& open) {
    const std::optional<Advice> advice = before.best_of(open.candidates, source, 1);
    if (advice && advice->plausibility >= kLeastPlausible)
      throw Undecided(source, open.cause, {advice->options});
    throw source.error(open.cause +
                       ". None of the usual choices gives a plausible plan. `vrimmel check --svg` "
                       "draws what the file holds");
  }
}

}  // namespace vrimmel::plans
