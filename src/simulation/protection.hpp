// Keeps a run's output from overwriting files that the user still needs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vrimmel {

/// Throws InputError if `output` is an input that has been read, or one of `inputs`: further files
/// that the command uses, such as a trajectory or its other outputs.
void protect_inputs(const std::string& output, const std::vector<std::filesystem::path>& inputs);

/// Creates the folder for a survey's tables. Throws InputError if one would replace an input.
void prepare_tables(const std::filesystem::path& folder,
                    const std::vector<std::filesystem::path>& inputs);

/// Throws InputError if a file of that name exists and is not a checkpoint, since the name is then
/// probably a mistake.
void require_checkpoint_or_absent(const std::string& checkpoint);

}  // namespace vrimmel
