#pragma once

#include <cstdint>

namespace vrimmel {

struct Range {
  double least;
  double most;
  const char* unit;
};

inline constexpr Range kTimeStepRange{0.001, 0.5, "s"};
/// With the shortest step, the longest run still counts its steps in 32 bits.
inline constexpr Range kTimeRange{0.0, 1e6, "s"};
inline constexpr Range kSpeedRange{0.0, 20.0, "m/s"};
inline constexpr Range kRadiusRange{0.01, 2.0, "m"};
inline constexpr Range kHorizonRange{0.01, 10.0, "s"};
inline constexpr Range kNeighbourDistanceRange{0.1, 30.0, "m"};

/// Cell keys, of which there are up to four per agent, must fit 31 bits.
inline constexpr std::uint32_t kMaxAgents = 250'000'000;

}  // namespace vrimmel
