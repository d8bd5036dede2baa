// Finds the point of a route mesh from which the route of an agent is read.
#pragma once

#include "routing/goal_table.hpp"

namespace vrimmel {

/// Moves a goal that lies against a wall or in a corner out to where a body fits. `point` is on the
/// plan.
std::optional<Place> nearest_fitting_place(const Plan& plan, const RouteMesh& mesh, float clearance,
                                           Place point);

/// The nearest place within a few metres, or else any place. The mesh must not be empty.
Place nearest_place(const RouteMesh& mesh, Point point);

class Anchors {
 public:
  /// The arguments must outlive this.
  Anchors(const AccessClasses& access_classes, const GoalTable& goals)
      : access_classes_(access_classes), goals_(goals) {}

  /// No anchor is placed behind one of these.
  void set_closed_doors(std::vector<Segment> doors) { closed_doors_ = std::move(doors); }
  const std::vector<Segment>& closed_doors() const { return closed_doors_; }

  /// Where the route to a goal starts, if there is one. `standing` is on the access class's plan.
  std::optional<Place> find(Place standing, uint32_t goal) const;
  std::optional<Place> find(const Agent& agent) const;
  /// The same on another mesh of the goal's route class, whether or not it leads to the goal.
  std::optional<Place> find_on(const RouteMesh& mesh, const Agent& agent) const;

 private:
  Place standing_place(const Agent& agent) const;
  bool sees(uint32_t goal, Place standing, Point point) const;

  const AccessClasses& access_classes_;
  const GoalTable& goals_;
  std::vector<Segment> closed_doors_;
};

inline void put_anchor(Place anchor, Agent& agent) {
  agent.anchor = anchor.point;
  agent.nav.route_triangle = anchor.triangle;
}

}  // namespace vrimmel
