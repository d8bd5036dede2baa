#pragma once

#include "study/record.hpp"

namespace vrimmel {

/// A study's output folder, locked against other processes while this object exists. Runs are
/// stored by variant identity and seed, so they are found again after the study is extended.
class StudyFolder {
 public:
  /// Creates the folder if needed. Throws InputError if it is locked or holds anything else.
  StudyFolder(std::filesystem::path path, const Design& design, const StudyListener& listener);

  const std::filesystem::path& path() const { return path_; }
  /// The Vrimmel version that produced the stored runs.
  const std::string& version() const { return version_; }
  std::filesystem::path file_of(std::size_t run) const;

  /// Also accepts a run that finished within an earlier, shorter time limit. Throws UnreadableFile.
  std::optional<RunRecord> find(std::size_t run) const;
  /// Throws InputError if the other runs are of another version, whose model may differ.
  void store(std::size_t run, std::string_view encoded) const;

 private:
  /// An flock, which the system releases however the process ends.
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
  std::vector<std::vector<Limited>> earlier_;  ///< Per variant: its shorter-limit versions.
  Lock lock_;
};

}  // namespace vrimmel
