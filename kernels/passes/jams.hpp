// Estimates jams for informed agents. The delay on the way to a portal is the greater of two: the
// wait for all who are nearer to it to pass, and the time lost where they are slow now. The first
// foresees a queue before it forms, and rises as soon as agents join it, so that not too many turn
// away.
#pragma once

#include "passes/crowd_delays.hpp"

namespace vrimmel {

inline constexpr float kSpeedShareScale = 256.0F;

struct ClearTraffic {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.portal_traffic.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t bin) { world.portal_traffic[bin] = {}; }
};

struct CountTraffic : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using journeys::WaitMode;
    const AgentParams params = world.agents.params[slot];
    const Goal& goal = world.goals[params.goal];
    const WaitMode mode =
        world.settings.journeys.trips ? world.wait_states[slot].mode : WaitMode::free;
    if (!goal.on_graph || world.agents.nav[slot].status != Status::walking ||
        mode != WaitMode::free)
      return;
    const uint32_t node = choose_table(world, slot, goal).route.first;
    if (node >= portals::GraphRoutes::kToPoint) return;
    const portals::GraphRoutes routes = world.graph_routes(goal);
    const Body body = world.agents.body[slot];
    const size_t portal = world.graphs.portals[routes.portal_of(node)].counted_at;
    const int32_t bin =
        truncated(portals::jam_bin_at(distance_between(routes.node(node).at, body.position)));
    PortalTraffic& traffic = world.portal_traffic[portal * portals::kJamBins + bin];

    atomic_add(traffic.agents, 1);
    atomic_add(traffic.speeds,
               static_cast<uint32_t>(rounded(pace_of(world, slot) * kSpeedShareScale)));
  }
};

/// Tells one class of informed agents. The host then solves its tables again.
struct UpdateJams {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.settings.routing.portals;
  }
  VRIMMEL_HD static void run(const World& world, uint32_t index) {
    using portals::kJamBins;
    constexpr float kUsualSpeed = 1.34F;    // m/s
    constexpr float kUnnoticed = 5.0F;      // m
    constexpr float kUsualSlowness = 2.0F;  // A crowd at half its free speed still flows well.
    constexpr float kGreatestSlowness = 20.0F;
    constexpr float kLongestDelay = 5000.0F;  // m
    constexpr uint32_t kFewest = 3;
    const RoutingNeeds& needs = world.settings.routing;
    const uint32_t informed = world.counters().step / needs.jam_steps % portals::kInformedClasses;
    const float concern = 0.2F + 0.15F * static_cast<float>(informed);
    const portals::Portal portal = world.graphs.portals[index];
    const View<uint32_t> costs =
        world.jam_costs.from((size_t{informed} * needs.portals + index) * kJamBins);
    uint32_t nearer = 0;
    uint32_t greatest = 0;
    float lost = 0.0F;
    for (uint32_t bin = 1; bin < kJamBins; ++bin) {
      const PortalTraffic traffic =
          world.portal_traffic[size_t{portal.counted_at} * kJamBins + bin - 1];
      nearer += traffic.agents;
      if (traffic.agents >= kFewest) {
        const float slowness = kSpeedShareScale * static_cast<float>(traffic.agents) /
                               static_cast<float>(traffic.speeds + 1);
        lost += static_cast<float>(2 * bin - 1) *
                clamped(slowness - kUsualSlowness, 0.0F, kGreatestSlowness);
      }
      const float wait =
          static_cast<float>(nearer) * portal.headway * kUsualSpeed - static_cast<float>(bin * bin);
      const float delay = clamped(greater(wait, lost) - kUnnoticed, 0.0F, kLongestDelay);
      costs[bin] = static_cast<uint32_t>(rounded(concern * delay * portals::kUnitsPerMetre));
      greatest = costs[bin] > greatest ? costs[bin] : greatest;
    }
    costs[0] = greatest;
  }
};

}  // namespace vrimmel
