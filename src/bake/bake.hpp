#pragma once

#include <memory>

#include "bake/router.hpp"

namespace vrimmel {

/// A scenario made ready to run.
struct Baked {
  std::unique_ptr<Plan> plan;
  std::unique_ptr<Layers> layers;
  std::unique_ptr<Router> router;
  Scene scene;
  std::vector<std::string> warnings;
};

/// Throws InputError. The workers must outlive the result.
Baked bake(const Scenario& scenario, const Workers& workers);

/// The first step at or after a time.
uint32_t steps_until(double seconds, double time_step);

}  // namespace vrimmel
