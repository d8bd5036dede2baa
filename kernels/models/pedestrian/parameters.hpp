// The one parameter set of the pedestrian model. docs/models.md gives the formulas, and
// docs/validation.md the data that it was fitted to. Run scripts/validate after any change.
#pragma once

namespace vrimmel::pedestrian {

inline constexpr float kRadius = 0.15F;      // m
inline constexpr float kRange = 3.0F;        // m; people and walls farther away go unnoticed.
inline constexpr float kUsualSpeed = 1.34F;  // m/s

// How much a neighbour counts toward the density.
inline constexpr float kAheadCosine = 0.92F;
inline constexpr float kSide = 0.202F;
inline constexpr float kSideOffset = 0.21F;
inline constexpr float kSideWidth = 0.4F;
inline constexpr float kBehind = 0.188F;
/// 4 over the integral of the weight around the circle, so that a uniform crowd gets its density.
inline constexpr float kDensityScale = 5.79F;
inline constexpr float kOncomingDiscount = 1.25F;
inline constexpr float kOncomingNear = 1.06F;  // What is taken off that discount at contact.
inline constexpr float kOncomingCosine = 0.32F;
inline constexpr float kOncomingDense = 0.14F;
inline constexpr float kDenseReach = 1.7F;     // m
inline constexpr float kCrossingFrom = 0.09F;  // The squared sine of 17 degrees.
inline constexpr float kMergingReach = 5.0F;   // m, before a corner or the goal.
inline constexpr float kMergingWalls = 2.5F;   // m, the sum of the distances to both side walls.
inline constexpr float kLeavingDiscount = 0.581F;
inline constexpr float kWallShare = 0.2F;
inline constexpr float kSingleFile = 0.56F;

// Speed from spacing.
inline constexpr float kStandingSpacing = 0.468F;  // m
inline constexpr float kTimeGap = 0.76F;           // s
inline constexpr float kShuffle = 0.004F;          // m/s, at kShuffleSpacing
inline constexpr float kShuffleSpacing = 0.45F;    // m
inline constexpr float kShuffleSlope = 1.3F;       // 1/s
inline constexpr float kShuffleEnd = 0.7F;         // m
inline constexpr float kCreep = 0.005F;            // m/s
inline constexpr float kPressing = 0.15F;          // m/s
inline constexpr float kPressingReach = 2.5F;      // m
inline constexpr float kPressingWidth = 0.48F;  // m, by which the opening is wider than the body.
inline constexpr float kTemper = 0.4F;
inline constexpr float kRelaxation = 0.16F;       // s
inline constexpr float kCrowdRelaxation = 0.74F;  // s

// Stepping aside.
inline constexpr float kSidestep = 0.46F;
inline constexpr float kEscape = 0.75F;
inline constexpr float kSidestepFade = 0.49F;  // m
inline constexpr float kOncomingSidestep = 4.6F;
inline constexpr float kKeepRight = 0.41F;
inline constexpr float kPassBehind = 0.15F;
inline constexpr float kMakeWay = 0.7F;  // m/s
inline constexpr float kMakeWayCrossing = 0.1F;
inline constexpr float kMergingWidth = 2.8F;   // m
inline constexpr float kMakeWayJammed = 0.5F;  // m/s
inline constexpr float kJammedFrom = 0.85F;
inline constexpr float kLastStep = 1.0F;     // m
inline constexpr float kLeastRoom = 0.1F;    // m; nearer to a wall, a step toward it fades out.
inline constexpr float kNarrowWidth = 0.8F;  // m
inline constexpr float kMakeWayRight = 0.58F;

// Heading near walls and corners.
inline constexpr float kCornerOffset = 0.46F;  // m
inline constexpr float kDetour = 0.87F;
inline constexpr float kDetourReach = 1.5F;  // In widths of the passage.
inline constexpr float kWallRepulsion = 0.58F;
inline constexpr float kWallRepulsionRange = 0.7F;  // m
inline constexpr float kBrushing = 0.03F;           // m
inline constexpr float kLaneKeeping = 0.78F;
inline constexpr float kLaneBeyond = 0.34F;  // m
inline constexpr float kLaneCrowd = 1.67F;

// Contact.
inline constexpr float kCrushReach = 0.77F;  // m, to the tenth neighbour: 5.4 agents per m².
inline constexpr float kCrushOnset = 3.0F;
inline constexpr float kGiveRoom = 1.0F;     // m/s
inline constexpr float kHorizon = 0.31F;     // s
inline constexpr float kContactTime = 0.1F;  // s
inline constexpr float kRightOfWay = 0.11F;  // m/s
inline constexpr float kHurry = 1.2F;
inline constexpr float kLeastSpeedLimit = 0.5F;  // m/s

}  // namespace vrimmel::pedestrian
