#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vrimmel {

struct Range {
  double least;
  double most;
  const char* unit;
};

/// What is wrong with a value, and the remedy. NaN is out of every range.
std::optional<std::string> range_fault(std::string_view name, double value, const Range& range);

/// Throws InputError for a number of threads that cannot be used.
int checked_threads(int threads);

inline constexpr Range kTimeStepRange{0.001, 0.5, "s"};
/// With the shortest step, the longest run still counts its steps in 32 bits.
inline constexpr Range kTimeRange{0.0, 1e6, "s"};
/// The duration of a run that has no end and no time limit, in seconds.
inline constexpr double kLengthOfEndlessRuns = 600.0;
inline constexpr Range kSpeedRange{0.0, 20.0, "m/s"};
inline constexpr Range kRadiusRange{0.01, 2.0, "m"};
inline constexpr Range kPriorityRange{0.001, 1000.0, ""};
inline constexpr Range kCostRange{0.01, 1000.0, ""};
inline constexpr Range kSpeedFactorRange{0.01, 4.0, ""};
inline constexpr Range kFlowRange{0.001, 1000.0, "people per second"};
inline constexpr Range kShareRange{0.0, 1e9, ""};
inline constexpr Range kCellRange{0.001, 1000.0, "m"};
inline constexpr Range kWeightRange{0.0, 1000.0, ""};
inline constexpr Range kDistanceRange{0.0, 1e5, "m"};
/// A search this far through a large group already takes in thousands of agents.
inline constexpr Range kPerceptionRange{0.0, 100.0, "m"};
inline constexpr Range kHorizonRange{0.01, 10.0, "s"};
inline constexpr Range kNeighbourDistanceRange{0.1, 30.0, "m"};

inline constexpr std::uint32_t kLargestParty = 12;

/// Cell keys, of which there are fewer than four per agent, must fit 31 bits.
inline constexpr std::uint32_t kMaxAgents = 250'000'000;

}  // namespace vrimmel
