#pragma once

#include "files/output_file.hpp"
#include "files/scratch_file.hpp"
#include "playback/pose.hpp"
#include "playback/scenery.hpp"
#include "vrimmel/export.hpp"

namespace vrimmel {

/// USD lists all of one attribute's samples together, so each attribute streams to a scratch file
/// of its own, and finish() joins them.
class UsdWriter {
 public:
  /// The scenery must outlive it.
  UsdWriter(const std::filesystem::path& file, const Scenery& scenery, UsdCrowd crowd, double rate,
            double wall_height);

  void write(const PoseFrame& frame);
  void finish();

 private:
  struct Track {
    std::string type_and_name;
    std::function<void(std::string&, const PoseFrame&)> append_sample;
    std::unique_ptr<ScratchFile> samples;
  };

  template <class Append>
  void add_track(std::string type_and_name, Append append_item);
  void add_shared_tracks();
  void add_figure_tracks();
  std::string header() const;
  std::string still_parts() const;
  std::string prototypes() const;
  std::uint32_t colour_count() const;

  OutputFile file_;
  std::filesystem::path scratch_folder_;
  const Scenery& scenery_;
  UsdCrowd crowd_;
  double rate_;
  double wall_height_;
  std::vector<Track> tracks_;
  std::optional<double> first_code_;
  double last_code_ = 0.0;
};

}  // namespace vrimmel
