// The two formats that a study resumes from. Every later version must read them, so a change needs
// a new format number. docs/studies.md describes both.
#pragma once

#include "study/record.hpp"

namespace vrimmel {

/// The message completes "the file ...".
class UnreadableFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// JSON in gzip, whose CRC-32 and length reveal damage.
std::string encode_run(const RunRecord& record);
/// Throws UnreadableFile.
RunRecord decode_run(std::string_view bytes);

/// The contents of study.json, which identifies the study in a folder.
struct Manifest {
  struct Entry {
    std::vector<std::string> settings;
    std::string identity;
    std::optional<double> time_limit = {};  ///< Absent in a study of version 0.1.0.
  };

  std::string version;
  std::vector<std::string> keys;
  std::vector<Entry> variants;  ///< Every variant ever requested in this folder.
  std::string crs = {};         ///< The maps' CRS, as in PlanReading.
};

std::string encode_manifest(const Manifest& manifest);
/// Throws UnreadableFile.
Manifest decode_manifest(std::string_view text);

}  // namespace vrimmel
