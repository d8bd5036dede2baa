#include "simulation/engine.hpp"

#include <fmt/format.h>

#include "cpu/cpu_backend.hpp"
#include "cuda/gpu_backend.hpp"
#include "scenario/limits.hpp"

namespace vrimmel {
namespace {

constexpr double kSecondsBetweenPlans = 0.5;

InstructionSet instruction_set(Simd simd) {
  const InstructionSet widest = widest_instruction_set();
  if (simd == Simd::automatic) return widest;
  const auto wanted = static_cast<InstructionSet>(static_cast<int>(simd) - 1);
  if (wanted <= widest) return wanted;
  throw InputError(fmt::format("this processor has no {}. Use --simd auto",
                               simd == Simd::avx2 ? "AVX2" : "AVX-512"));
}

std::string choose_backend(BackendKind wanted) {
  if (wanted == BackendKind::cpu) return "cpu";
  if (wanted == BackendKind::checked) return "checked";
  const std::optional<std::string> reason = cuda_gpu::why_unavailable();
  if (!reason) return "cuda";
  if (wanted == BackendKind::automatic) return "cpu";
  throw InputError(
      fmt::format("the cuda backend needs an NVIDIA GPU, but {}. Use --backend cpu, which gives "
                  "the same results",
                  *reason));
}

std::unique_ptr<Backend> make_backend(const std::string& name, const Workers& workers, Simd simd) {
  if (name == "cuda") return cuda_gpu::make_backend();
  if (name == "checked") return checked_gpu::make_backend();
  return make_cpu_backend(workers, instruction_set(simd));
}

std::vector<float> radii_in(const Scene& scene) {
  std::vector<float> radii(scene.agents.size() + scene.entrants.size());
  const auto note = [&](const Traits& traits) {
    radii[static_cast<size_t>(traits.id) - 1] = traits.radius;
  };
  for (const Agent& agent : scene.agents) note(agent.traits);
  for (const Entrant& entrant : scene.entrants) note(entrant.agent.traits);
  return radii;
}

}  // namespace

Engine::Engine(const Scenario& scenario, const Hardware& hardware)
    : workers_(checked_threads(hardware.threads)),
      backend_name_(choose_backend(hardware.backend)),
      backend_(make_backend(backend_name_, workers_, hardware.simd)),
      baked_(bake(scenario, workers_)),
      radii_(radii_in(baked_.scene)),
      steps_between_plans_(steps_until(kSecondsBetweenPlans, scenario.time_step)) {
  backend_->load(baked_.scene);
  // The backend has its own copy of the rest.
  Scene kept;
  kept.settings = baked_.scene.settings;
  kept.maps = std::move(baked_.scene.maps);
  kept.entrants = std::move(baked_.scene.entrants);
  baked_.scene = std::move(kept);
}

void Engine::run(Pass pass) {
  backend_->run(pass);
  if (pass == Pass::enter && ++steps_ % steps_between_plans_ == 0 && baked_.router->has_routes()) {
    baked_.router->replan(*backend_);
  }
}

void Engine::step() {
  for (size_t pass = 0; pass < kPassNames.size(); ++pass) run(static_cast<Pass>(pass));
}

}  // namespace vrimmel
