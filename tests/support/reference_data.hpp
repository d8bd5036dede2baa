// Public data sets that are not part of the project. docs/development.md says what they are.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace vrimmel::test {

inline std::filesystem::path source_folder() {
  // The GPU bundle carries its own copy of what the tests read.
  const char* moved = std::getenv("VRIMMEL_SOURCE_FOLDER");
  return moved != nullptr ? moved : VRIMMEL_SOURCE_FOLDER;
}

inline std::filesystem::path reference_data() {
  const char* given = std::getenv("VRIMMEL_REFERENCE_DATA");
  return given != nullptr ? given : source_folder() / "../shared/data";
}

inline std::filesystem::path reference_cases() {
  return reference_data() / "../cases";
}

}  // namespace vrimmel::test

/// Skips the test where `path` is absent, but fails it in CI, where nothing may go untested.
#define REQUIRE_REFERENCE(path)                                                        \
  if (!std::filesystem::exists(path)) {                                                \
    ASSERT_EQ(std::getenv("CI"), nullptr) << (path) << " is missing";                  \
    GTEST_SKIP() << (path) << " is absent; VRIMMEL_REFERENCE_DATA says where to look"; \
  }
