// The HDF5 layout of the Juelich data archive, which JuPedSim and Vrimmel write too.
#include <fmt/format.h>

#include <algorithm>

#include "trajectory/description_json.hpp"
#include "trajectory/formats.hpp"
#include "trajectory/hdf5.hpp"
#include "trajectory/hdf5_journal.hpp"
#include "trajectory/spool.hpp"
#include "trajectory/walk_rows.hpp"

namespace vrimmel {
namespace {

using namespace hdf5;

class Hdf5Reader final : public TrajectoryReader {
 public:
  Hdf5Reader(const std::filesystem::path& file, const TrajectoryHints& hints)
      : where_{file.string()},
        calls_([this](const std::string& reason) { throw unreadable(reason); }),
        recovered_(rolled_back_copy(file)),
        root_(calls_.own(H5Fopen((recovered_ ? recovered_->working_path() : file).c_str(),
                                 H5F_ACC_RDONLY, H5P_DEFAULT))),
        spool_(where_) {
    open_rows();
    facts.frames_per_second = settle_frame_rate(file, stated_frame_rate(), hints);
    settle_unit(file, LengthUnit::metres, hints);
    const std::string description = text_named(kDescriptionKey);
    if (!description.empty()) facts.run = description_from_json(description, where_);
    facts.run.plan_wkt = text_named(kPlan);
    row_type_ = calls_.row_type(!facts.run.levels.empty());
    calls_.check(H5Tset_size(row_type_, sizeof(LevelRow)));
    if (H5Lexists(root_, kWalksKey, H5P_DEFAULT) > 0) read_walks();

    if (!description.empty() && open_index()) {
      facts.last_frame = static_cast<std::uint32_t>(facts.run.first_frame + frame_count_ - 1);
      return;
    }
    for_each_row(0, row_count_, [&](const Record& record) { spool_.add(record); });
    spool_.close();
    if (description.empty() || spool_.first_frame() < facts.run.first_frame) {
      facts.run.first_frame = spool_.first_frame();
    }
    facts.last_frame = spool_.last_frame();
  }

  std::span<const Record> frame_from(std::uint64_t frame) override {
    if (!spool_.empty()) return spool_.frame_from(frame);
    frame_.clear();
    const std::uint32_t first = facts.run.first_frame;
    for (frame = std::max<std::uint64_t>(frame, first); frame_.empty() && frame <= facts.last_frame;
         ++frame) {
      const hsize_t begin = frame == first ? 0 : end_of(frame - first - 1);
      for_each_row(begin, end_of(frame - first), [&](const Record& record) {
        if (record.frame != frame || (!frame_.empty() && record.id <= frame_.back().id)) {
          throw InputError(where_, fmt::format("its rows no longer match its index. Remove the "
                                               "dataset {}",
                                               kFrameEnds));
        }
        frame_.push_back(record);
      });
    }
    return frame_;
  }

 private:
  InputError unreadable(std::string_view reason) const {
    return {where_, fmt::format("it cannot be read as a trajectory ({}). Give a whole HDF5 file "
                                "from Vrimmel, JuPedSim or the Juelich data archive",
                                reason)};
  }

  hsize_t length_of(hid_t dataset) const {
    const Handle space = calls_.own(H5Dget_space(dataset));
    if (H5Sget_simple_extent_ndims(space) != 1) throw unreadable("its rows are no plain list");
    return calls_.check(H5Sget_simple_extent_npoints(space));
  }

  void open_rows() {
    if (H5Lexists(root_, kRows, H5P_DEFAULT) <= 0)
      throw unreadable("it has no dataset /trajectory");
    rows_ = calls_.own(H5Dopen2(root_, kRows, H5P_DEFAULT));
    const Handle type = calls_.own(H5Dget_type(rows_));
    for (const char* column : {"id", "frame", "x", "y"}) {
      // HDF5 would silently leave a missing member unread.
      if (H5Tget_member_index(type, column) >= 0) continue;
      throw unreadable(fmt::format("its rows have no member \"{}\"", column));
    }
    row_count_ = length_of(rows_);
    if (row_count_ == 0) throw nobody_in(where_);
  }

  void read_walks() {
    const Handle dataset = calls_.own(H5Dopen2(root_, kWalksKey, H5P_DEFAULT));
    std::vector<Walk>& walks = facts.run.walks.emplace();
    std::vector<WalkRow> rows;
    for (hsize_t begin = 0, end = length_of(dataset); begin < end; begin += rows.size()) {
      rows.assign(std::min(end - begin, kRowsPerChunk), {});
      calls_.check(H5Dread(dataset, calls_.walk_type(), calls_.space_of(rows.size()),
                           calls_.range_in(dataset, begin, rows.size()), H5P_DEFAULT, rows.data()));
      for (const WalkRow& row : rows) add_walk(row, where_, walks);
    }
  }

  /// Returns whether the file has a frame index that still matches its rows.
  bool open_index() {
    if (H5Lexists(root_, kFrameEnds, H5P_DEFAULT) <= 0) return false;
    frame_ends_ = calls_.own(H5Dopen2(root_, kFrameEnds, H5P_DEFAULT));
    frame_count_ = length_of(frame_ends_);
    return frame_count_ > 0 && frame_count_ - 1 <= UINT32_MAX - facts.run.first_frame &&
           end_of(frame_count_ - 1) == row_count_;
  }

  hsize_t end_of(hsize_t frame_index) const {
    hsize_t end = 0;
    calls_.check(H5Dread(frame_ends_, H5T_NATIVE_HSIZE, calls_.space_of(1),
                         calls_.range_in(frame_ends_, frame_index, 1), H5P_DEFAULT, &end));
    return end;
  }

  template <class Visit>
  void for_each_row(hsize_t begin, hsize_t end, Visit visit) const {
    std::vector<LevelRow> rows;
    for (; begin < end; begin += rows.size()) {
      // HDF5 leaves the members that a file lacks as they are.
      rows.assign(std::min(end - begin, kRowsPerChunk - begin % kRowsPerChunk), {{}, 0.0, -1});
      calls_.check(H5Dread(rows_, row_type_, calls_.space_of(rows.size()),
                           calls_.range_in(rows_, begin, rows.size()), H5P_DEFAULT, rows.data()));
      for (const auto& [row, z, floor] : rows) {
        const Record record = checked_record(where_, static_cast<double>(row.frame),
                                             static_cast<double>(row.id), {row.x, row.y});
        visit(facts.run.levels.empty()
                  ? record
                  : with_level(record, static_cast<double>(floor), z, facts.run, where_));
      }
    }
  }

  /// Returns an invalid handle unless the attribute exists and holds a single value.
  Handle attribute(hid_t owner, const char* name) const {
    if (H5Aexists(owner, name) <= 0) return {};
    Handle found = calls_.own(H5Aopen(owner, name, H5P_DEFAULT));
    if (H5Sget_simple_extent_npoints(calls_.own(H5Aget_space(found))) != 1) return {};
    return found;
  }

  std::optional<double> stated_frame_rate() const {
    const Handle found = attribute(rows_, "fps");
    double rate = 0.0;
    if (found < 0 || H5Aread(found, H5T_NATIVE_DOUBLE, &rate) < 0) return std::nullopt;
    return rate;
  }

  std::string text_named(const char* name) const {
    const Handle found = attribute(root_, name);
    if (found < 0) return {};
    const Handle type = calls_.own(H5Aget_type(found));
    if (H5Tget_class(type) != H5T_STRING) throw unreadable(fmt::format("{} is no text", name));
    if (H5Tis_variable_str(type) <= 0) {
      std::string padded(H5Tget_size(type), '\0');
      calls_.check(H5Aread(found, type, padded.data()));
      return padded.substr(0, padded.find('\0'));
    }
    char* letters = nullptr;
    calls_.check(H5Aread(found, type, static_cast<void*>(&letters)));
    const std::unique_ptr<char, decltype(&H5free_memory)> owned(letters, H5free_memory);
    return letters != nullptr ? letters : "";
  }

  Location where_;
  Calls calls_;
  std::unique_ptr<OutputFile> recovered_;
  Handle root_;
  Handle row_type_;
  Handle rows_;
  Handle frame_ends_;
  hsize_t row_count_ = 0;
  hsize_t frame_count_ = 0;
  Spool spool_;  ///< Used where there is no index.
  std::vector<Record> frame_;
};

}  // namespace

std::unique_ptr<TrajectoryReader> open_hdf5_trajectory(const std::filesystem::path& file,
                                                       const TrajectoryHints& hints) {
  return std::make_unique<Hdf5Reader>(file, hints);
}

}  // namespace vrimmel
