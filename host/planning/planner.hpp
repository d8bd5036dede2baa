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
  uint32_t goal = 0;        ///< Which of several was reached.
  std::string_view reason;  ///< Why it gave up.

  /// Keeps the memory.
  void clear();
  void give_up(std::string_view why);
  /// Takes the verdict of a search that has ended at `end`, or at kNoNode. `is_exact` says that
  /// its estimate was never too high and its nodes stand for every way.
  void conclude(const Search& search, uint32_t end, bool is_exact);
  /// Of the results of two searches for the same purpose. Returns whether that was the other's,
  /// which is left spoilt. The work of both counts.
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
  /// Asks for the memory that find() will need, so that a batch waits for many starts' at once.
  virtual void warm_up(std::span<const Place> /*starts*/) const {}
  virtual size_t bytes() const = 0;
};

struct PlannerBasis {
  /// Where the centre of the body can be. Only a grid that was given as one can do without.
  const RouteMesh* mesh = nullptr;
  Effort effort;
  bool smooth = false;  ///< Afterwards, skip turns wherever that is possible and cheaper.
};

/// Any number of threads may ask it at once. A place's triangle is one of the basis's mesh.
class Planner {
 public:
  explicit Planner(const PlannerBasis& basis) : basis_(basis) {}
  virtual ~Planner() = default;

  /// Does the preprocessing that pays for this many more queries. Not while others ask.
  virtual void expect(size_t /*queries*/) {}

  /// To the cheapest of `goals`.
  void find(Place start, std::span<const Place> goals, Route& route, Trace* trace = nullptr) const;

  /// From this many queries for one goal on, a field costs less than a search for each. Never
  /// for a planner whose answers a field would improve on.
  virtual size_t worth_a_field() const { return kNever; }
  virtual std::unique_ptr<GoalField> field_to(Place /*goal*/) const { return nullptr; }
  void find(Place start, Place goal, const GoalField& field, Route& route) const;

  /// All that it keeps, with the mesh if it searches one.
  virtual size_t bytes() const = 0;

  static constexpr size_t kNever = ~size_t{0};

 protected:
  const PlannerBasis& basis() const { return basis_; }
  const RouteMesh& mesh() const { return *basis_.mesh; }

  /// `route` is clear, and on a mesh the two are in one piece.
  virtual void search(Place start, Place goal, Route& route, Trace* trace) const = 0;
  /// Searches for each in turn, unless a planner has a better way.
  virtual void search_nearest(Place start, std::span<const Place> goals, Route& route,
                              Trace* trace) const;
  bool are_connected(Place start, Place goal) const;

 private:
  void finish(Place start, Route& route) const;

  PlannerBasis basis_;
};

}  // namespace vrimmel
