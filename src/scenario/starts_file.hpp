#pragma once

#include "vrimmel/scenario.hpp"

namespace vrimmel {

std::vector<Start> read_starts(const std::filesystem::path& file, const Location& named_at,
                               std::vector<std::string>& warnings);

/// The text of a file that read_starts() reads as the same starts.
std::string starts_as_csv(const std::vector<Start>& starts);

}  // namespace vrimmel
