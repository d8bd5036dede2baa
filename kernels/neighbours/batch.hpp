// A batch is the agents that one call of a lane pass works on: a single one on the GPU, a vector's
// worth on the CPU (host/cpu/wide_batch.hpp). It hides how their data gets into lanes and back.
#pragma once

#include <array>
#include <bit>

#include "neighbours/nearest.hpp"

namespace vrimmel {

VRIMMEL_HD float as_float(int32_t bits) {
  return std::bit_cast<float>(bits);
}

VRIMMEL_HD int32_t as_int(float value) {
  return std::bit_cast<int32_t>(value);
}

class SingleAgent {
 public:
  using Float = float;
  using Int = int32_t;
  static constexpr int kRanksAtOnce = 1;  ///< See Neighbourhood.

  VRIMMEL_HD explicit SingleAgent(Slot slot) : slot_(slot) {}

  VRIMMEL_HD Int slots() const { return static_cast<Int>(slot_); }
  VRIMMEL_HD Int neighbours(const World& world, int rank) const {
    return static_cast<Int>(world.neighbour(slot_, rank));
  }

  /// Loads a 16-byte record as four 32-bit words.
  template <class Record>
  VRIMMEL_HD static std::array<Int, 4> words(View<Record> records, Int slots) {
    const Record record = records[slots];
    return std::bit_cast<std::array<Int, 4>>(record);
  }

  template <class Record>
  VRIMMEL_HD std::array<Int, 4> own_words(View<Record> records) const {
    return words(records, slots());
  }

  template <class Record>
  VRIMMEL_HD std::array<Int, 4> neighbour_words(const World& world, View<Record> records,
                                                int rank) const {
    return words(records, neighbours(world, rank));
  }

  template <class Record>
  VRIMMEL_HD void store_words(View<Record> records, const std::array<Int, 4>& words) const {
    records[slot_] = std::bit_cast<Record>(words);
  }

  /// `read(slot)` for each lane; it returns a float or an int32_t.
  template <class Read>
  VRIMMEL_HD static auto each(Int slots, Read&& read) {
    return read(static_cast<Slot>(slots));
  }

  /// Calls `write(slot, value...)` for each agent.
  template <class Write, class... Lanes>
  VRIMMEL_HD void store(Write&& write, Lanes... values) const {
    write(slot_, values...);
  }

  /// Calls `visit(slot, limit)` once each for at least every slot within sqrt(`limit`) ticks of
  /// `centre`. Lanes that a call does not apply to get a limit of zero.
  template <class Visit>
  VRIMMEL_HD void for_slots_within(const World& world, Point centre, float limit,
                                   Visit&& visit) const {
    if (limit > 0.0F)
      for_slots_near(
          world, centre, [limit] { return limit; }, [&](Slot slot) { visit(slot, limit); });
  }

  VRIMMEL_HD static int32_t greatest(Int values) { return values; }

 private:
  Slot slot_;
};

/// Body, Proposal, PreferredHeading, PreferredSpeed, Surroundings and AvoidanceParams, with a lane
/// for each agent of a batch.
template <class Batch>
struct BodyLanes {
  Pair<typename Batch::Int> position;
  Pair<typename Batch::Float> velocity;
};

template <class F>
struct PreferredHeadingLanes {
  Pair<F> heading;
  F remaining;
  F radius;
};

template <class F>
struct PreferredSpeedLanes {
  F wanted;
  F free;
  F least;
  F clearance_left;
  F clearance_right;
  F merging;
};

template <class Batch>
struct SurroundingsLanes {
  typename Batch::Float clearance;
  typename Batch::Int first_near;  ///< This and the next are as in NearWalls.
  typename Batch::Int near_count;
};

template <class F>
struct AvoidanceParamsLanes {
  F priority;
  F speed_limit;
  F has_inertia;
  F is_solid;
};

template <class Batch>
VRIMMEL_HD BodyLanes<Batch> as_bodies(const std::array<typename Batch::Int, 4>& words) {
  return {{words[0], words[1]}, {as_float(words[2]), as_float(words[3])}};
}

template <class Batch, class Record>
VRIMMEL_HD BodyLanes<Batch> load_bodies(View<Record> records, typename Batch::Int slots) {
  return as_bodies<Batch>(Batch::words(records, slots));
}

template <class Batch, class Record>
VRIMMEL_HD BodyLanes<Batch> own_bodies(const Batch& batch, View<Record> records) {
  return as_bodies<Batch>(batch.own_words(records));
}

template <class I>
VRIMMEL_HD auto as_headings(const std::array<I, 4>& words) {
  using F = decltype(as_float(words[0]));
  return PreferredHeadingLanes<F>{
      {as_float(words[0]), as_float(words[1])}, as_float(words[2]), as_float(words[3])};
}

template <class Batch>
VRIMMEL_HD PreferredHeadingLanes<typename Batch::Float> load_preferred_headings(
    const World& world, typename Batch::Int slots) {
  return as_headings(Batch::words(world.preferred_headings, slots));
}

template <class Batch>
VRIMMEL_HD PreferredSpeedLanes<typename Batch::Float> own_preferred_speeds(const World& world,
                                                                           const Batch& batch) {
  const auto words = batch.own_words(world.preferred_speeds);
  return {as_float(words[0]),
          as_float(words[1]),
          as_float(words[2]),
          PreferredSpeed::left_in(words[3]),
          PreferredSpeed::right_in(words[3]),
          PreferredSpeed::merging_in(words[3])};
}

template <class Batch>
VRIMMEL_HD SurroundingsLanes<Batch> own_surroundings(const World& world, const Batch& batch) {
  const auto words = batch.own_words(world.surroundings);
  return {as_float(words[0]), words[2], words[3] & NearWalls::kCountMask};
}

template <class Batch>
VRIMMEL_HD typename Batch::Float own_radii(const World& world, const Batch& batch) {
  return as_float(batch.own_words(world.agents.params)[1]);
}

template <class Batch>
VRIMMEL_HD AvoidanceParamsLanes<typename Batch::Float> load_avoidance_params(
    const World& world, typename Batch::Int slots) {
  if (!world.settings.steering.has_avoidance_params) return {1.0F, -1.0F, 0.0F, 0.0F};
  const auto words = Batch::words(world.avoidance_params, slots);
  return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
}

/// The agent's share of the effort of avoiding each neighbour, from their priorities.
template <class Batch, class F>
VRIMMEL_HD F load_shares(const World& world, F own_priority, typename Batch::Int others) {
  if (!world.settings.steering.has_avoidance_params) return 0.5F;
  const F theirs = load_avoidance_params<Batch>(world, others).priority;
  return theirs / (own_priority + theirs);
}

template <class Batch>
VRIMMEL_HD typename Batch::Int load_ids(const World& world, typename Batch::Int slots) {
  return Batch::words(world.agents.params, slots)[0];
}

template <class Batch>
VRIMMEL_HD typename Batch::Float load_radii(const World& world, typename Batch::Int slots) {
  const StepSettings& settings = world.settings;
  if (settings.least_radius == settings.greatest_radius) return settings.least_radius;
  return load_preferred_headings<Batch>(world, slots).radius;
}

}  // namespace vrimmel
