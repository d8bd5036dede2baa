#include "cli/launcher.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include "vrimmel/errors.hpp"

namespace vrimmel::cli {
namespace {

namespace fs = std::filesystem;

long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::max(std::strtol(text, nullptr, 10), 0L) : 0;
}

/// As CUDA_VISIBLE_DEVICES would name them.
std::vector<std::string> visible_gpus() {
  std::vector<std::string> gpus;
  if (const char* listed = std::getenv("CUDA_VISIBLE_DEVICES")) {
    std::istringstream list(listed);
    for (std::string gpu; std::getline(list, gpu, ',');) gpus.push_back(gpu);
    return gpus;
  }
  // CUDA itself cannot be asked, as it reads the variable only on its first call.
  constexpr int kMostGpus = 64;
  for (int number = 0; number < kMostGpus; ++number) {
    if (fs::exists(fmt::format("/dev/nvidia{}", number))) {
      gpus.push_back(std::to_string(gpus.size()));
    }
  }
  return gpus;
}

void take_own_gpu() {
  const std::vector<std::string> gpus = visible_gpus();
  if (gpus.empty()) return;
  const size_t own = number_in("OMPI_COMM_WORLD_LOCAL_RANK") % gpus.size();
  setenv("CUDA_VISIBLE_DEVICES", gpus[own].c_str(), 1);
}

}  // namespace

std::unique_ptr<Ranks> join_ranks() {
  // The second is that of MPICH and its kin.
  const long launched = std::max(number_in("OMPI_COMM_WORLD_SIZE"), number_in("PMI_SIZE"));
  if (launched < 2) return nullptr;

  const fs::path file = fs::read_symlink("/proc/self/exe").replace_filename("vrimmel-mpi.so");
  if (!fs::exists(file)) {
    throw InputError(fmt::format(
        "this is one of {} ranks, but Vrimmel was built without MPI: there is no {}. Start it "
        "without mpirun, or build it with scripts/build -DVRIMMEL_MPI=ON",
        launched, file.string()));
  }
  take_own_gpu();
  // Open MPI's own plug-ins need to see its symbols.
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = module != nullptr ? dlsym(module, "vrimmel_join_ranks_1") : nullptr;
  if (join == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot load MPI ({}). Install Open MPI, and build again", dlerror()));
  }
  std::unique_ptr<Ranks> ranks(reinterpret_cast<Ranks* (*)()>(join)());
  if (ranks->count() != launched) {
    throw InputError(
        fmt::format("{} ranks were started, but MPI sees {}. Use the mpirun of the MPI that "
                    "Vrimmel was built with",
                    launched, ranks->count()));
  }
  return ranks;
}

}  // namespace vrimmel::cli
