#pragma once

#include "study/record.hpp"

namespace vrimmel {

/// The folder of a study, which no other process can use while this exists. A run is stored under
/// its variant's identity and its seed, so it is found again however the study has grown.
class StudyFolder {
 public:
  /// Creates it if need be. Throws InputError if it is in use, or holds anything but this study.
  StudyFolder(std::filesystem::path path, const Design& design, const StudyListener& listener);

  const std::filesystem::path& path() const { return path_; }
  /// Of the program that made its runs.
  const std::string& version() const { return version_; }
  std::filesystem::path file_of(std::size_t run) const;

  /// A run that was over before a shorter time limit counts too. Throws UnreadableFile.
  std::optional<RunRecord> find(std::size_t run) const;
  /// Throws InputError if the other runs are of another version, whose model may differ.
  void store(std::size_t run, std::string_view encoded) const;

 private:
  /// The system lets go of it when the process ends, however that happens.
  class Lock {
   public:
    Lock() = default;
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

    void take(const std::filesystem::path& folder, const StudyListener& listener);

   private:
    int descriptor_ = -1;
  };

  struct Limited {
    std::string identity;
    double time_limit;
  };

  std::filesystem::path file_of(std::size_t run, const std::string& identity) const;
  RunRecord read(std::size_t run, const std::string& identity) const;

  std::filesystem::path path_;
  const Design& design_;
  std::string version_;
  std::vector<std::vector<Limited>> earlier_;  ///< By variant: the same with shorter time limits.
  Lock lock_;
};

}  // namespace vrimmel
