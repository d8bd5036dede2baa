#pragma once

namespace vrimmel {

struct Position {
  double x = 0.0;
  double y = 0.0;
};

/// A velocity, or a direction whose length does not matter.
struct Direction {
  double x = 0.0;
  double y = 0.0;
};

}  // namespace vrimmel
