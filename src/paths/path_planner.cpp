#include <array>

#include "paths/batch.hpp"
#include "paths/drawing.hpp"
#include "scenario/limits.hpp"

namespace vrimmel {
namespace {

PathResult search(const Pathing& pathing, Position start, std::span<const Position> goals,
                  Trace* trace) {
  std::vector<PathEnd> ends;
  ends.reserve(goals.size());
  for (const Position& goal : goals) ends.push_back(pathing.end_at(goal));
  PathResult result;
  pathing.answer(pathing.end_at(start), ends, result, nullptr, trace);
  return result;
}

}  // namespace

struct PathPlanner::State {
  Workers workers;
  Pathing pathing;
};

std::string_view name_of(PathStatus status) {
  constexpr std::array<std::string_view, 5> kNames{"found", "unreachable", "outside", "gave_up",
                                                   "invalid"};
  return kNames.at(static_cast<size_t>(status));
}

std::string_view guarantee_of(const PathResult& result, PlannerKind planner) {
  if (!result.shortest) return "not guaranteed shortest";
  if (planner == PlannerKind::waypoints) return "guaranteed shortest on the graph";
  return is_on_grid(planner) ? "guaranteed shortest on the grid" : "guaranteed shortest";
}

PathPlanner::PathPlanner(const Terrain& terrain, const PlannerSettings& settings,
                         const Traveller& traveller, int threads)
    : state_(new State{Workers(checked_threads(threads)), Pathing(terrain, settings, traveller)}) {}

PathPlanner::PathPlanner(PathPlanner&&) noexcept = default;
PathPlanner& PathPlanner::operator=(PathPlanner&&) noexcept = default;
PathPlanner::~PathPlanner() = default;

PathResult PathPlanner::find(Position start, Position goal) const {
  return search(state_->pathing, start, {&goal, 1}, nullptr);
}

PathResult PathPlanner::find_nearest(Position start, std::span<const Position> goals) const {
  return search(state_->pathing, start, goals, nullptr);
}

void PathPlanner::find_each(std::span<const PathQuery> queries, const Report& report,
                            bool share_goals) {
  answer_batch(state_->pathing, queries, share_goals, state_->workers, report);
}

std::vector<PathResult> PathPlanner::find_all(std::span<const PathQuery> queries) {
  std::vector<PathResult> all;
  all.reserve(queries.size());
  find_each(queries, [&](size_t /*first*/, std::span<const PathResult> results) {
    all.insert(all.end(), results.begin(), results.end());
  });
  return all;
}

void PathPlanner::expect(std::size_t queries) {
  state_->pathing.planner().expect(queries);
}

std::string PathPlanner::draw_search(Position start, std::span<const Position> goals) const {
  Sketch sketch{{start}, {goals.begin(), goals.end()}};
  sketch.results.push_back(search(state_->pathing, start, goals, &sketch.trace));
  return draw(state_->pathing, sketch);
}

std::string PathPlanner::draw_paths(std::span<const PathQuery> queries) const {
  Sketch sketch;
  for (const PathQuery& query : queries) {
    sketch.starts.push_back(query.start);
    sketch.goals.push_back(query.goal);
    sketch.results.push_back(find(query.start, query.goal));
  }
  return draw(state_->pathing, sketch);
}

std::size_t PathPlanner::bytes() const {
  return state_->pathing.planner().bytes();
}

const std::vector<std::string>& PathPlanner::warnings() const {
  return state_->pathing.warnings();
}

}  // namespace vrimmel
