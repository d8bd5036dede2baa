// RAII and error handling for the SQLite C API.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace vrimmel {

/// Errors are thrown as InputError when reading, and as std::runtime_error when writing.
class Database {
 public:
  enum class Access : std::uint8_t { read, write };

  struct Finalize {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Finalize>;

  /// The file must exist. `name` is used for it in messages.
  Database(const std::filesystem::path& file, std::string name, Access access);

  /// Rolls back and removes a hot journal left by a killed run. Otherwise SQLite would apply it to
  /// any new database with the same name.
  static void clear_journal_of(const std::filesystem::path& file);

  void execute(const char* sql);
  Statement prepare(const char* sql);
  /// Moves to the next row, if there is one.
  bool step(const Statement& statement);

  template <class... Values>
  void insert(const Statement& statement, const Values&... values) {
    int index = 0;
    (check(bind(statement.get(), ++index, values)), ...);
    step(statement);
    sqlite3_reset(statement.get());
  }

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
  };

  static int bind(sqlite3_stmt* statement, int index, std::int64_t value) {
    return sqlite3_bind_int64(statement, index, value);
  }
  static int bind(sqlite3_stmt* statement, int index, double value) {
    return sqlite3_bind_double(statement, index, value);
  }
  static int bind(sqlite3_stmt* statement, int index, std::string_view text) {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }

  void check(int status) const;

  std::string name_;
  Access access_;
  std::unique_ptr<sqlite3, Close> handle_;
};

}  // namespace vrimmel
