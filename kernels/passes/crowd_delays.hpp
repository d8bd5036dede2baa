// Turns the crowd's density into delays on a grid, and counts the queues at doors. Agents read both
// in the same step, when they choose their aims, so neither is part of a run's state.
#pragma once

#include "passes/waiting.hpp"

namespace vrimmel {

/// An agent's weight along one axis is a multiple of 1 / kHeadScale.
inline constexpr float kHeadScale = 256.0F;

struct FindCrowdedTiles : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace delays;
    const GridOf<View>& grid = world.delay_grid;
    const Layout& layout = world.settings.routing.delay_grid;
    const GridPoint at = on_grid(layout, world.agents.body[slot].position);
    for_tiles_near(layout, at, [&](uint32_t index, Point /*node*/) {
      Tile& tile = grid.tiles[index];
      if (relaxed_load(tile.agents) >= kFewestInTile ||
          atomic_add(tile.agents, 1) + 1 != kFewestInTile)
        return;
      const uint32_t place = atomic_add(grid.crowded_tiles[0], 1);
      tile.number = place + 1;
      grid.crowded_tiles[place + 1] = index;
      for (int32_t node = 0; node < kTileNodes; ++node)
        grid.heads[size_t{place} * kTileNodes + node] =
            grid.slowness[size_t{place} * kTileNodes + node] = 0;
    });
  }
};

/// The speed of an agent that is on its way, as a share of its free speed. For others it is 1.
VRIMMEL_HD float pace_of(const World& world, Slot slot) {
  const AgentParams params = world.agents.params[slot];
  const bool is_on_its_way =
      world.counters().step > 0 && world.goals[params.goal].is_routed() &&
      world.agents.nav[slot].status == Status::walking &&
      (!world.settings.journeys.trips || world.wait_states[slot].mode == journeys::WaitMode::free);
  if (!is_on_its_way) return 1.0F;
  const Body body = world.agents.body[slot];
  return lesser(
      (length(body.velocity) + kTiny) / (params.speed * zone_factor(world, body.position) + kTiny),
      1.0F);
}

/// Shares each agent among the 4 by 4 nodes around it.
struct CountHeads : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace delays;
    constexpr float kHeldUp = 0.65F;
    constexpr float kSlowest = 0.2F;
    const Layout& layout = world.settings.routing.delay_grid;
    const GridPoint at = on_grid(layout, world.agents.body[slot].position);
    for_tiles_near(layout, at, [&](uint32_t index, Point node) {
      const uint32_t number = world.delay_grid.tiles[index].number;
      if (number == 0) return;
      const size_t first = size_t{number - 1} * kTileNodes;
      add_around(world, world.delay_grid.heads.from(first), {node, at.offset}, 1.0F);
      if (const float pace = pace_of(world, slot); pace < kHeldUp)
        add_around(world, world.delay_grid.slowness.from(first), {node, at.offset},
                   1.0F / greater(pace, kSlowest) - 1.0F);
    });
  }

 private:
  VRIMMEL_HD static void add_around(const World& world, View<uint32_t> sums, delays::GridPoint at,
                                    float amount) {
    using delays::kTileSide;
    const auto weight = [](float scale, float offset, int32_t node) {
      return static_cast<uint32_t>(
          rounded(scale * kHeadScale * delays::weight_at(offset - to_float(node))));
    };
    const std::array across{weight(1.0F, at.offset.x, -1), weight(1.0F, at.offset.x, 0),
                            weight(1.0F, at.offset.x, 1), weight(1.0F, at.offset.x, 2)};
    VRIMMEL_UNROLL
    for (int32_t y = -1; y <= 2; ++y) {
      if (static_cast<uint32_t>(at.node.y + y) >= kTileSide) continue;
      const uint32_t of_row = weight(amount, at.offset.y, y);
      VRIMMEL_UNROLL
      for (int32_t x = -1; x <= 2; ++x) {
        if (static_cast<uint32_t>(at.node.x + x) >= kTileSide) continue;
        uint32_t& sum = sums[(at.node.y + y) * kTileSide + at.node.x + x];
        const uint32_t share = across[x + 1] * of_row;
        if (world.is_serial) {
          sum += share;
        } else {
          atomic_add(sum, share);
        }
      }
    }
  }
};

/// An item is one row of a crowded tile.
struct HeadsToDelays {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.delay_grid.crowded_tiles[0] * delays::kTileSide;
  }
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    using namespace delays;
    constexpr float kLeastShare = 0.05F;
    constexpr float kDensityPerHead = 1.0F / (kHeadScale * kHeadScale * kSpacing * kSpacing);
    const GridOf<View>& grid = world.delay_grid;
    const uint32_t tile = grid.crowded_tiles[1 + item / kTileSide];
    const uint32_t walled = rank_among_walled(grid, tile);
    float greatest = 0.0F;
    for (int32_t x = 0; x < kTileSide; ++x) {
      const size_t node = size_t{item} * kTileSide + x;
      if (grid.heads[node] == 0) continue;  // Its bits are those of no delay.
      float share = 1.0F;

      if (walled != kNoIndex) {
        const size_t row = size_t{walled} * kTileSide + item % kTileSide;
        const uint32_t word = grid.walkable_shares[row * kShareWordsPerRow + x / 4];
        share = greater(static_cast<float>(word >> (8 * (x % 4)) & 255U) * (1.0F / 255.0F),
                        kLeastShare);
      }
      const float per_head = kDensityPerHead / share;
      const float delay =
          greater(delay_at_density(static_cast<float>(grid.heads[node]) * per_head),
                  delay_at_slowness(static_cast<float>(grid.slowness[node]) * per_head));
      world.delays[node] = delay;
      greatest = greater(greatest, delay);
    }
    if (greatest > kNoticeableDelay) atomic_max(grid.tiles[tile].has_delay, 1);
  }

 private:
  VRIMMEL_HD static uint32_t rank_among_walled(const delays::GridOf<View>& grid, uint32_t tile) {
    uint32_t low = 0;
    for (auto high = static_cast<uint32_t>(grid.walled_tiles.size()); low < high;) {
      const uint32_t middle = (low + high) / 2;
      if (grid.walled_tiles[middle] == tile) return middle;
      if (grid.walled_tiles[middle] < tile) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return kNoIndex;
  }
};

/// Leaves the tiles as zeros again, at a cost that does not grow with the plan.
struct ClearTiles : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace delays;
    const Layout& layout = world.settings.routing.delay_grid;
    if (slot == 0) world.delay_grid.crowded_tiles[0] = 0;
    for_tiles_near(layout, on_grid(layout, world.agents.body[slot].position),
                   [&](uint32_t index, Point /*node*/) {
                     Tile& tile = world.delay_grid.tiles[index];
                     if (relaxed_load(tile.agents) != 0 && atomic_take(tile.agents) != 0)
                       tile.number = tile.has_delay = 0;
                   });
  }
};

/// A position's distance from the middle of a door, in bins.
VRIMMEL_HD float door_queue_bin(const World& world, uint32_t door, Point position) {
  const Wall& line = world.door_grid.walls[2 * door];
  const Vec2 offset =
      (offset_between(position, line.start) + offset_between(position, line.end)) * 0.5F;
  return lesser(5.0F * square_root(length(offset)), kDoorQueueBins - 0.001F);
}

struct ClearDoorQueues {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.door_queues.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t bin) { world.door_queues[bin] = 0; }
};

struct CountDoorQueues : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const uint32_t door = world.aims[world.person_at(slot)].door;
    if (door == 0) return;
    const float bin = door_queue_bin(world, door - 1, world.agents.body[slot].position);
    atomic_add(world.door_queues[size_t{door - 1} * kDoorQueueBins + truncated(bin)], 1);
  }
};

/// The number of agents in a queue's bins that are nearer than `place`, a door_queue_bin().
/// `is_counted` says that the agent there is one of them.
VRIMMEL_HD float queue_ahead(View<uint32_t> counts, float place, bool is_counted) {
  const int32_t own = truncated(place);
  uint32_t nearer = 0;
  for (int32_t bin = 0; bin < own; ++bin) nearer += counts[bin];
  const float beside = greater(static_cast<float>(counts[own]) - (is_counted ? 1.0F : 0.0F), 0.0F);
  return static_cast<float>(nearer) + beside * (place - to_float(own));
}

}  // namespace vrimmel
