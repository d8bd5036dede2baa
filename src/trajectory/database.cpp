#include "trajectory/database.hpp"

#include <fmt/format.h>

#include "vrimmel/errors.hpp"

namespace vrimmel {

Database::Database(const std::filesystem::path& file, std::string name, Access access)
    : name_(std::move(name)), access_(access) {
  if (access == Access::read) clear_journal_of(file);
  const int mode = access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  sqlite3* opened = nullptr;
  // An absolute path cannot be taken for a "file:" URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                     mode | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(status);
  // Disable views: one in an untrusted file could be a query that never ends.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
}

void Database::clear_journal_of(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::filesystem::path journal =
      std::filesystem::weakly_canonical(file, ignored).string() + "-journal";
  if (!std::filesystem::exists(journal, ignored)) return;
  if (!std::filesystem::exists(file, ignored)) {
    std::filesystem::remove(journal, ignored);
    return;
  }
  // Any read triggers the rollback. If it fails, the caller's next operation reports the error.
  const Database database(file, file.string(), Access::write);
  sqlite3_exec(database.handle_.get(), "PRAGMA schema_version", nullptr, nullptr, nullptr);
}

void Database::execute(const char* sql) {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

Database::Statement Database::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr));
  return Statement(statement);
}

bool Database::step(const Statement& statement) {
  const int status = sqlite3_step(statement.get());
  if (status == SQLITE_ROW) return true;
  check(status);
  return false;
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  if (access_ == Access::read) {
    throw InputError({name_}, fmt::format("it cannot be read as a trajectory ({}). Give a whole "
                                          "database from Vrimmel or JuPedSim",
                                          sqlite3_errmsg(handle_.get())));
  }
  throw std::runtime_error(fmt::format("cannot write {}: {}", name_, sqlite3_errstr(status)));
}

}  // namespace vrimmel
