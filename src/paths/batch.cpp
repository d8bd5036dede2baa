#include "paths/batch.hpp"

#include <bit>

namespace vrimmel {
namespace {

/// A goal's coordinates as bits, which unlike doubles are ordered even if one is NaN.
using GoalKey = std::pair<uint64_t, uint64_t>;

GoalKey key_of(Position goal) {
  return {std::bit_cast<uint64_t>(goal.x), std::bit_cast<uint64_t>(goal.y)};
}

struct SharedGoal {
  GoalKey key;
  size_t queries;
  PathEnd end = {};
  std::unique_ptr<GoalField> field = {};
};

/// The goals shared by at least `least` queries, most frequent first.
std::vector<SharedGoal> goals_wanted_by(size_t least, std::span<const PathQuery> queries) {
  std::vector<SharedGoal> goals;
  if (queries.size() < least) return goals;
  std::vector<GoalKey> keys;
  keys.reserve(queries.size());
  for (const PathQuery& query : queries) keys.push_back(key_of(query.goal));
  std::ranges::sort(keys);
  for (size_t first = 0, end = 0; first < keys.size(); first = end) {
    while (end < keys.size() && keys[end] == keys[first]) ++end;
    if (end - first >= least) goals.push_back({keys[first], end - first});
  }
  std::ranges::stable_sort(goals, std::greater<>(), &SharedGoal::queries);
  return goals;
}

/// Builds fields for as many goals as memory allows, drops the other goals, and sorts by key.
void make_fields(const Pathing& pathing, const Workers& workers, std::vector<SharedGoal>& goals) {
  constexpr size_t kMostBytes = size_t{1} << 30U;
  const auto make = [&](SharedGoal& goal) {
    goal.end = pathing.end_at(
        {std::bit_cast<double>(goal.key.first), std::bit_cast<double>(goal.key.second)});
    if (goal.end.status == PathStatus::found)
      goal.field = pathing.planner().field_to(goal.end.anchor);
  };
  // Build in rounds of doubling size, capped by how many of the largest field so far still fit.
  size_t made = 0;
  for (size_t used = 0, largest = 1; made < goals.size() && used + largest <= kMostBytes;) {
    const size_t count =
        std::min({std::max<size_t>(made, 2), goals.size() - made, (kMostBytes - used) / largest});
    workers.for_ranges(count, 1, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) make(goals[made + i]);
    });
    for (const size_t end = made + count; made < end; ++made) {
      const size_t bytes = goals[made].field ? goals[made].field->bytes() : 0;
      used += bytes;
      largest = std::max(largest, bytes);
    }
  }
  std::erase_if(goals, [](const SharedGoal& goal) { return !goal.field; });
  std::ranges::sort(goals, {}, &SharedGoal::key);
}

/// Goal by goal, so that a field is read while it is in the cache.
void answer_chunk(const Pathing& pathing, std::span<const SharedGoal> shared,
                  std::span<const PathQuery> queries, std::span<PathResult> results) {
  std::vector<PathEnd> starts;
  std::vector<std::pair<uint32_t, uint32_t>> waiting;
  for (uint32_t i = 0; i < queries.size(); ++i) {
    starts.push_back(pathing.end_at(queries[i].start));
    const auto known =
        std::ranges::lower_bound(shared, key_of(queries[i].goal), {}, &SharedGoal::key);
    if (known != shared.end() && known->key == key_of(queries[i].goal)) {
      waiting.emplace_back(known - shared.begin(), i);
    } else {
      pathing.answer(starts[i], {{pathing.end_at(queries[i].goal)}}, results[i]);
    }
  }
  std::ranges::sort(waiting);
  constexpr size_t kAtOnce = 32;
  std::vector<Place> anchors;
  for (size_t first = 0, end = 0; first < waiting.size(); first = end) {
    const SharedGoal& goal = shared[waiting[first].first];
    anchors.clear();
    for (; end < std::min(waiting.size(), first + kAtOnce) &&
           waiting[end].first == waiting[first].first;
         ++end) {
      const PathEnd& start = starts[waiting[end].second];
      if (start.status == PathStatus::found) anchors.push_back(start.anchor);
    }
    goal.field->warm_up(anchors);
    for (const auto& [which, i] : std::span(waiting).subspan(first, end - first)) {
      pathing.answer(starts[i], {&goal.end, 1}, results[i], goal.field.get());
    }
  }
}

}  // namespace

void answer_batch(Pathing& pathing, std::span<const PathQuery> queries, bool share_goals,
                  const Workers& workers, const PathPlanner::Report& report) {
  std::vector<SharedGoal> shared =
      goals_wanted_by(share_goals ? pathing.planner().worth_a_field() : Planner::kNever, queries);
  make_fields(pathing, workers, shared);
  size_t searches = queries.size();
  for (const SharedGoal& goal : shared) searches -= goal.queries;
  pathing.planner().expect(searches);

  // Small enough that every thread has many.
  const size_t chunk = std::clamp<size_t>(queries.size() / (32 * workers.threads()), 1, 2048);
  std::vector<std::vector<PathResult>> slots(workers.slots());
  workers.in_order((queries.size() + chunk - 1) / chunk,
                   [&](size_t index, size_t slot) {
                     slots[slot].resize(std::min(chunk, queries.size() - index * chunk));
                     answer_chunk(pathing, shared,
                                  queries.subspan(index * chunk, slots[slot].size()), slots[slot]);
                   },
                   [&](size_t index, size_t slot) { report(index * chunk, slots[slot]); });
}

}  // namespace vrimmel
