#include "vrimmel/check.hpp"

#include "bake/bake.hpp"
#include "navmesh/wall_grid.hpp"

namespace vrimmel {
namespace {

PlanReport report_on(const Plan& plan) {
  return {plan.shape().square_metres(),
          plan.mesh().piece_count(),
          plan.mesh().triangles().size(),
          walls_of(plan.mesh()).size(),
          plan.position_of(nearest_point(plan.bounds().low)),
          plan.position_of(nearest_point(plan.bounds().high)),
          {}};
}

}  // namespace

PlanReport check(const Area& plan) {
  return report_on(Plan(plan, {}));
}

PlanReport check(const Scenario& scenario) {
  const Workers workers(0);
  const Baked baked = bake(scenario, workers);
  PlanReport report = report_on(*baked.plan);
  report.warnings = baked.warnings;
  return report;
}

}  // namespace vrimmel
