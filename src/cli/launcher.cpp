#include "cli/launcher.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "vrimmel/errors.hpp"

namespace vrimmel::cli {
namespace {

namespace fs = std::filesystem;

bool is_set(const char* variable) {
  return std::getenv(variable) != nullptr;
}

std::optional<long> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::optional(std::strtol(text, nullptr, 10)) : std::nullopt;
}

/// How many ranks the launcher started. MPI's own launchers are asked first, because in a Slurm job
/// they start their daemons with srun, and their ranks inherit its variables.
long ranks_launched() {
  if (const auto of_open_mpi = number_in("OMPI_COMM_WORLD_SIZE")) return *of_open_mpi;
  if (const auto of_mvapich = number_in("MV2_COMM_WORLD_SIZE")) return *of_mvapich;
  // A shell from srun --pty inherits a job step's variables, but its commands run only once.
  const bool is_under_mpiexec = is_set("MPI_LOCALNRANKS");
  if (is_set("SLURM_PTY_PORT") && !is_under_mpiexec) return 1;
  if (const auto of_mpich_or_pmi2 = number_in("PMI_SIZE")) return *of_mpich_or_pmi2;

  // SLURM_NTASKS would not do, since a batch script has it too.
  const long count = number_in("SLURM_STEP_NUM_TASKS").value_or(1);
  // Without PMI, MPI would abort, or each task would believe that it is the only rank.
  if (count > 1 && !is_set("PMIX_RANK") && !is_set("PMI_RANK")) {
    throw InputError(fmt::format(
        "srun started {} tasks that cannot reach each other, so each would do the whole study. "
        "Give srun --mpi=pmix for Open MPI, or --mpi=pmi2 for MPICH. If each task has a study of "
        "its own, start it with env -u SLURM_STEP_NUM_TASKS",
        count));
  }
  return count;
}

}  // namespace

std::unique_ptr<Ranks> join_ranks() {
  const long launched = ranks_launched();
  if (launched < 2) return nullptr;

  const fs::path file = fs::read_symlink("/proc/self/exe").replace_filename("vrimmel-mpi.so");
  if (!fs::exists(file)) {
    throw InputError(fmt::format(
        "this is one of {} ranks, but Vrimmel was built without MPI: there is no {}. Start it "
        "as one process, or build it with scripts/build -DVRIMMEL_MPI=ON",
        launched, file.string()));
  }
  // RTLD_GLOBAL, because Open MPI's plug-ins need to see the MPI library's symbols.
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = module != nullptr ? dlsym(module, "vrimmel_join_ranks_2") : nullptr;
  if (join == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot load MPI ({}). Install Open MPI or MPICH, and build again", dlerror()));
  }
  std::unique_ptr<Ranks> ranks(reinterpret_cast<Ranks* (*)()>(join)());
  if (ranks->count() != launched) {
    throw InputError(
        fmt::format("{} ranks were started, but MPI sees {}. Use the mpirun of the MPI that "
                    "Vrimmel was built with, or give srun --mpi=pmix for Open MPI and --mpi=pmi2 "
                    "for MPICH",
                    launched, ranks->count()));
  }
  return ranks;
}

}  // namespace vrimmel::cli
