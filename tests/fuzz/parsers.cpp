#include "fuzz/parsers.hpp"

#include <zlib.h>

#include <array>
#include <fstream>

#include "files/text_file.hpp"
#include "scenario/field_file.hpp"
#include "scenario/starts_file.hpp"
#include "simulation/checkpoint.hpp"
#include "stage/camera_track.hpp"
#include "study/stored.hpp"
#include "study/sweep.hpp"
#include "support/temporary_folder.hpp"
#include "trajectory/reader.hpp"
#include "vrimmel/check.hpp"
#include "vrimmel/paths.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

using Path = std::filesystem::path;

/// Goes on to mesh it, since a reader must hand over nothing that the rest cannot take.
void read_plan(const Path& file) {
  check(load_plan(file));
}

/// For bytes that suit any of several readers. It refuses what all of them refuse.
template <class First, class... Others>
void read_with_any(First first, Others... others) {
  if constexpr (sizeof...(others) == 0) {
    first();
  } else {
    try {
      first();
    } catch (const InputError&) {
      read_with_any(others...);
    }
  }
}

void read_drawing(const Path& file) {
  const auto as_walls = [&] {
    check(load_plan(file, {.walls = Selection{"*"}, .unit = PlanUnit::metres}));
  };
  read_with_any([&] { read_plan(file); }, as_walls);
}

void read_cells(const Path& file) {
  const Path image = Path(file).replace_extension(".pgm");
  std::filesystem::copy(file, image, std::filesystem::copy_options::overwrite_existing);
  read_with_any([&] { read_plan(file); }, [&] { check(load_plan(image, {.scale = 0.1})); });
}

/// The image is fixed, and names of files in other folders are blanked.
void read_robot_map(const Path& file) {
  std::ofstream(Path(file).replace_filename("map.pgm"))
      << "P2 4 4 255 0 0 0 205 0 254 254 0 0 254 254 0 0 0 0 205\n";
  std::string text = read_text_file(file);
  std::ranges::replace(text, '/', '_');
  std::ranges::replace(text, '\\', '_');
  std::ofstream(file) << text;
  read_plan(file);
}

void read_table(const Path& file) {
  std::vector<std::string> warnings;
  read_with_any([&] { read_starts(file, {}, warnings); }, [&] { read_field(file, {}, {}); },
                [&] { load_queries(file); });
}

std::string bytes_of(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

/// Names of other files are blanked, so that a run depends on the input alone.
void read_settings(const Path& file) {
  std::string text = read_text_file(file);
  std::ranges::replace(text, '/', '_');
  std::ranges::replace(text, '\\', '_');
  const auto as_override = [&] {
    for (const SweepValue& value : parse_sweep(text).values)
      parse_scenario("format = 1", file, {text.substr(0, text.find('=') + 1) + value.written});
  };
  read_with_any([&] { validate(parse_scenario(text, file)); },
                [&] { viewer::CameraTrack(file, {}, {}).at(1.0); }, as_override);
}

void read_trajectory(const Path& file) {
  open_trajectory(file, {})->for_each_frame([](auto /*frame*/) {});
}

/// A mutation would never get past a checksum, so both formats get a valid one here.
void read_stored(const Path& file) {
  std::string bytes = bytes_of(file);
  if (is_checkpoint(file)) {
    const auto seal = static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
    std::ofstream(file, std::ios::binary | std::ios::app)
        .write(reinterpret_cast<const char*>(&seal), sizeof(seal));
    read_checkpoint(file);
    return;
  }
  gzFile packed = gzopen(file.c_str(), "wb0");
  gzwrite(packed, bytes.data(), bytes.size());
  gzclose(packed);
  try {
    if (bytes.find("variants") != std::string::npos) {
      decode_manifest(bytes);
    } else {
      decode_run(bytes_of(file));
    }
  } catch (const UnreadableFile& error) {
    throw InputError(error.what());
  }
}

constexpr std::array kParsers{
    Parser{"dxf", ".dxf", read_drawing},        Parser{"geojson", ".geojson", read_plan},
    Parser{"osm", ".osm", read_plan},           Parser{"wkt", ".wkt", read_plan},
    Parser{"cells", ".map", read_cells},        Parser{"table", ".csv", read_table},
    Parser{"settings", ".toml", read_settings}, Parser{"trajectory", ".txt", read_trajectory},
    Parser{"ros", ".yaml", read_robot_map},     Parser{"stored", ".bin", read_stored}};

}  // namespace

std::string Parser::refusal_of(std::string_view bytes) const {
  static const TemporaryFolder kFolder;
  try {
    read(kFolder.write("input" + std::string(extension), bytes));
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

std::span<const Parser> parsers() {
  return kParsers;
}

}  // namespace vrimmel::test
