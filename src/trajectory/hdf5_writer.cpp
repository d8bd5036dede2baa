// The HDF5 layout of the Juelich data archive, compressed, with an index of its frames.
#include <fmt/format.h>

#include "files/output_file.hpp"
#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/hdf5_list.hpp"
#include "trajectory/walk_rows.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel {
namespace {

using namespace hdf5;

class Hdf5Writer final : public FileWriter {
 public:
  Hdf5Writer(const std::filesystem::path& name, double frames_per_second, const RunDescription& run)
      : FileWriter(name, frames_per_second, run),
        calls_([text = name.string()](const std::string& reason) {
          throw std::runtime_error(fmt::format("cannot write {}: {}", text, reason));
        }),
        root_(calls_.own(
            H5Fcreate(file().working_path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT))),
        rows_(calls_, root_, kRows, calls_.row_type(!run.levels.empty())),
        frame_ends_(calls_, root_, kFrameEnds, calls_.own(H5Tcopy(H5T_NATIVE_INT64))),
        frame_(run.first_frame),
        has_levels_(!run.levels.empty()),
        description_(description_to_json(run)) {
    roll_back(name);  // A journal that a killed run has left must not outlive its file.
    add_attribute(rows_.dataset(), "fps", H5T_NATIVE_DOUBLE, &frames_per_second);
    if (!run.plan_wkt.empty()) add_text(kPlan, run.plan_wkt);
    add_text(kDescriptionKey, description_);
    add_text("vrimmel_version", std::string(version()));
  }

  void write(const Snapshot& frame) override {
    for (size_t i = 0; i < frame.ids.size(); ++i) {
      const Row row{frame.ids[i], frame_, frame.positions[i].x, frame.positions[i].y};
      has_levels_ ? rows_.add(LevelRow{row, frame.heights.at(i), frame.levels.at(i)})
                  : rows_.add(row);
    }
    frame_ends_.add(rows_.size());
    ++frame_;
  }

  void describe(const RunDescription& run) override {
    const std::string before = std::exchange(description_, description_to_json(run));
    if (before == description_) return;
    calls_.check(H5Adelete(root_, kDescriptionKey));
    add_text(kDescriptionKey, description_);
  }

 private:
  /// The index is kept in memory until the next call. Until then the file only grows by chunks that
  /// the index on the disk does not know of, so other programs can read it without the journal.
  void write_so_far() override {
    H5AC_cache_config_t cache{};
    cache.version = H5AC__CURR_CACHE_CONFIG_VERSION;
    calls_.check(H5Fget_mdc_config(root_, &cache));
    cache.evictions_enabled = false;
    cache.incr_mode = H5C_incr__off;
    cache.flash_incr_mode = H5C_flash_incr__off;
    cache.decr_mode = H5C_decr__off;
    calls_.check(H5Fset_mdc_config(root_, &cache));
    rows_.write_so_far();
    frame_ends_.write_so_far();
    file().sync();
    calls_.check(H5Fflush(root_, H5F_SCOPE_GLOBAL));
    file().commit();
    std::vector<ByteRange> chunks = rows_.full_chunks();
    std::ranges::copy(frame_ends_.full_chunks(), std::back_inserter(chunks));
    write_journal(file().working_path(), std::move(chunks));
  }

  void write_end(const std::optional<std::vector<Walk>>& walks) override {
    rows_.close();
    frame_ends_.close();
    if (walks) {
      ChunkedDatasetWriter list(calls_, root_, kWalksKey, calls_.walk_type());
      for (const Walk& walk : *walks) list.add(row_of(walk));
      list.close();
    }
    calls_.check(H5Fflush(root_, H5F_SCOPE_GLOBAL));
    root_ = {};
    file().commit();
    if (std::filesystem::remove(journal_of(file().working_path()))) file().sync_folder();
  }

  void add_attribute(hid_t owner, const char* name, hid_t type, const void* value) const {
    const Handle scalar = calls_.own(H5Screate(H5S_SCALAR));
    const Handle attribute =
        calls_.own(H5Acreate2(owner, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT));
    calls_.check(H5Awrite(attribute, type, value));
  }

  void add_text(const char* name, const std::string& text) const {
    const char* const letters = text.c_str();
    add_attribute(root_, name, calls_.text_type(), static_cast<const void*>(&letters));
  }

  Calls calls_;
  Handle root_;
  ChunkedDatasetWriter rows_;
  ChunkedDatasetWriter frame_ends_;
  std::int64_t frame_;
  bool has_levels_;
  std::string description_;
};

}  // namespace

std::unique_ptr<FileWriter> create_hdf5_trajectory(const std::filesystem::path& file,
                                                   double frames_per_second,
                                                   const RunDescription& run) {
  return std::make_unique<Hdf5Writer>(file, frames_per_second, run);
}

}  // namespace vrimmel
