#pragma once

#include <memory>

#include "bake/router.hpp"
#include "bake/steps.hpp"
#include "measure/instruments.hpp"

namespace vrimmel {

/// A scenario made ready to run.
struct Baked {
  std::unique_ptr<Plan> plan;
  std::unique_ptr<Layers> layers;
  std::unique_ptr<Doors> doors;
  std::unique_ptr<Router> router;
  std::optional<Instruments> instruments;
  Scene scene;
  std::vector<std::string> warnings;
};

/// Throws InputError. The workers must outlive the result.
Baked bake(const Scenario& scenario, const Workers& workers);

}  // namespace vrimmel
