// What all planners share: one result, and what is done before and after a search.
// Lengths and costs are in ticks.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "planning/route_mesh.hpp"
#include "search/search.hpp"

namespace vrimmel {

enum class Verdict : uint8_t { found, unreachable, gave_up };

struct Turn {
  Coordinates at;
  uint32_t vertex = kNoNode;  ///< Of the mesh, if the route turns at one.
};

struct Route {
  Verdict verdict = Verdict::unreachable;
  std::vector<Turn> turns;  ///< From the start to the goal, both included.
  double cost = 0.0;
  bool shortest = false;  ///< No cheaper way exists among those that the planner can represent.
  uint64_t expanded = 0;
  uint32_t goal = 0;        ///< The index of the goal that was reached.
  std::string_view reason;  ///< Why it gave up.

  /// Resets the route, but keeps the capacity of `turns`.
  void clear();
  void give_up(std::string_view why);
  /// Takes the verdict of a search that ended at `end`, or at kNoNode. `is_exact` says that its
  /// heuristic was admissible and its graph represents every path.
  void conclude(const Search& search, uint32_t end, bool is_exact);
  /// Keeps the better of two results for one query, and sums their expansions. Returns whether that
  /// was `other`, whose contents are unspecified afterwards.
  bool keep_better(Route& other);
};

/// What a search looked at, for a drawing.
struct Trace {
  /// An interval of an edge, or twice the same point.
  std::vector<std::pair<Coordinates, Coordinates>> expanded;
  std::vector<Ring> channel;
  double cell = 0.0;  ///< The size of an expanded point, if it is a cell.

  void add(Coordinates point) { expanded.emplace_back(point, point); }
};

/// The way to one goal from everywhere.
class GoalField {
 public:
  virtual ~GoalField() = default;
  virtual void find(Place start, Route& route) const = 0;
  /// Prefetches what find() will read, so that the cache misses of a batch of starts overlap.
  virtual void warm_up(std::span<const Place> /*starts*/) const {}
  virtual size_t bytes() const = 0;
};

struct PlannerBasis {
  /// The navmesh eroded by the agent's radius. It may be null only for a grid given as input.
  const RouteMesh* mesh = nullptr;
  Effort effort;
  bool smooth = false;  ///< Afterwards, skip turns wherever that is possible and cheaper.
};

/// Any number of threads may query a planner at once. Places refer to PlannerBasis::mesh.
class Planner {
 public:
  explicit Planner(const PlannerBasis& basis) : basis_(basis) {}
  virtual ~Planner() = default;

  /// Does the preprocessing that pays off for this many more queries. Not safe during queries.
  virtual void expect(size_t /*queries*/) {}

  /// Finds the route to the cheapest of `goals`.
  void find(Place start, std::span<const Place> goals, Route& route, Trace* trace = nullptr) const;

  /// The number of queries to one goal from which a GoalField is cheaper than separate searches.
  /// kNever for a planner whose answers a field would improve on.
  virtual size_t worth_a_field() const { return kNever; }
  virtual std::unique_ptr<GoalField> field_to(Place /*goal*/) const { return nullptr; }
  void find(Place start, Place goal, const GoalField& field, Route& route) const;

  /// The planner's memory, including the mesh if it searches one.
  virtual size_t bytes() const = 0;

  static constexpr size_t kNever = ~size_t{0};

 protected:
  const PlannerBasis& basis() const { return basis_; }
  const RouteMesh& mesh() const { return *basis_.mesh; }

  /// On entry `route` is clear and, on a mesh, the start and the goal are connected.
  virtual void search(Place start, Place goal, Route& route, Trace* trace) const = 0;
  /// Searches for each goal in turn. A planner may override this with something faster.
  virtual void search_nearest(Place start, std::span<const Place> goals, Route& route,
                              Trace* trace) const;
  bool are_connected(Place start, Place goal) const;

 private:
  void finish(Place start, Route& route) const;

  PlannerBasis basis_;
};

}  // namespace vrimmel
