// From a Moving AI map (Sturtevant 2012) or an image to a CellMap.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "files/image_file.hpp"
#include "files/text_file.hpp"
#include "grid/grid.hpp"
#include "scenario/limits.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel {
namespace {

class MapReader {
 public:
  MapReader(std::string_view text, const std::filesystem::path& file)
      : rest_(text), where_{file.string(), 0} {}

  CellMap read(const std::map<char, double>& given_costs) {
    std::array<float, 256> costs{};  // Zero for a character that means nothing.
    for (const unsigned char free : {'.', 'G', 'S'}) costs[free] = 1.0F;
    for (const unsigned char blocked : {'@', 'O', 'T', 'W'}) costs[blocked] = CellMap::kBlocked;
    for (const auto& [mark, cost] : given_costs)
      costs[static_cast<unsigned char>(mark)] = static_cast<float>(cost);

    read_header();
    CellMap map{.columns = width_, .costs = {}, .y_points_down = true};
    for (std::uint32_t row = 0; row < height_; ++row) {
      const std::optional<std::string_view> line = next_line();
      if (!line)
        refuse(fmt::format("the map ends after {} of its {} rows. Is the file cut off?", row,
                           height_));
      for (size_t column = 0; column < line->size(); ++column) {
        map.costs.push_back(costs[static_cast<unsigned char>((*line)[column])]);
        if (map.costs.back() != 0.0F) continue;
        refuse(fmt::format(
            R"(column {} holds {}, which is no kind of cell. Use "." for free and "@" for blocked)",
            column + 1, quoted((*line)[column])));
      }
      if (line->size() != width_) {
        refuse(fmt::format("this row has {} cells, and the width is {}. Make them agree",
                           line->size(), width_));
      }
    }
    if (next_line())
      refuse(fmt::format("this row is beyond the height of {}. Make them agree", height_));
    return map;
  }

 private:
  static std::string quoted(unsigned char mark) {
    return mark >= ' ' && mark <= '~' ? fmt::format("\"{}\"", static_cast<char>(mark))
                                      : fmt::format("the byte {:#04x}", mark);
  }

  [[noreturn]] void refuse(const std::string& fault) const { throw InputError(where_, fault); }

  /// The next line that is not blank.
  std::optional<std::string_view> next_line() {
    while (!rest_.empty()) {
      const size_t end = std::min(rest_.find('\n'), rest_.size());
      const std::string_view line = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
      ++where_.line;
      if (!line.empty()) return line;
    }
    return std::nullopt;
  }

  void read_header() {
    constexpr std::string_view kForm =
        R"(A map begins with the lines "type octile", "height 3", "width 4" and "map")";
    for (;;) {
      const std::optional<std::string_view> line = next_line();
      if (!line) refuse(fmt::format("the file ends before its cells begin. {}", kForm));
      const size_t blank = std::min(line->find_first_of(" \t"), line->size());
      const std::string key = lower_case(line->substr(0, blank));
      const std::string_view value = trimmed(line->substr(blank));
      if (key == "map" && value.empty()) break;
      if (key == "height" || key == "width") {
        read_size(key, value, key == "height" ? height_ : width_);
      } else if (key != "type" || lower_case(value) != "octile") {
        refuse(fmt::format("\"{}\" is no line of a header. {}", excerpt(*line), kForm));
      }
    }
    if (width_ == 0 || height_ == 0)
      refuse(fmt::format("no {} is given. {}", width_ == 0 ? "width" : "height", kForm));
    if (std::int64_t{width_} * height_ > Grid::kMostCells) {
      refuse(fmt::format("{} by {} is more than {} cells. Use a coarser map", width_, height_,
                         Grid::kMostCells));
    }
  }

  void read_size(const std::string& key, std::string_view value, std::uint32_t& size) const {
    if (size != 0) refuse(fmt::format("the {} is given twice. Remove one", key));
    const auto parsed = std::from_chars(value.data(), value.data() + value.size(), size);
    if (parsed.ptr != value.data() + value.size() || size < 1 || size > Grid::kMostAcross) {
      refuse(fmt::format("the {} \"{}\" is no number of cells. Give 1 to {}", key, excerpt(value),
                         Grid::kMostAcross));
    }
  }

  std::string_view rest_;
  Location where_;
  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
};

CellMap cells_of(const PixelImage& image, std::optional<double> darkest_cost) {
  constexpr double kBlack = 16.0;  // And below, which allows for a scanner's noise.
  CellMap map{.columns = image.width, .costs = {}};
  map.costs.reserve(image.pixels.size());
  const bool has_unknown = !darkest_cost && is_occupancy_map(image);
  for (const auto& [red, green, blue, opacity] : image.pixels) {
    // Transparent pixels are composited over white.
    const double ink = (255.0 - (2126 * red + 7152 * green + 722 * blue) / 1e4) * opacity / 255.0;
    const bool is_blocked =
        255.0 - ink < (darkest_cost ? kBlack : 127.5) || (has_unknown && red == kUnknownGrey);
    const double cost = 1.0 + (darkest_cost.value_or(1.0) - 1.0) * ink / (255.0 - kBlack);
    map.costs.push_back(is_blocked ? CellMap::kBlocked : static_cast<float>(cost));
  }
  return map;
}

}  // namespace

bool is_cell_map(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".map" || extension == ".png" || extension == ".pgm";
}

CellMap load_cell_map(const std::filesystem::path& file, const CellMapOptions& options,
                      const Location& named_at) {
  const auto require = [&](std::string_view name, double value, const Range& range) {
    if (const auto fault = range_fault(name, value, range)) throw InputError(named_at, *fault);
  };
  require("scale", options.scale, kCellRange);
  require("the darkest cost", options.darkest_cost.value_or(1.0), kCostRange);
  for (const auto& [mark, cost] : options.cell_costs)
    require(fmt::format("the cost of \"{}\"", mark), cost, kCostRange);

  const bool is_image = is_cell_map(file) && lower_case(file.extension().string()) != ".map";
  if (is_image ? !options.cell_costs.empty() : options.darkest_cost.has_value()) {
    throw InputError({file.string()},
                     is_image ? "an image has no characters to give costs to. Give a darkest cost"
                              : "a map has no greys. Give costs to its characters");
  }
  CellMap map = is_image ? cells_of(read_image(file, kWidestImage, named_at), options.darkest_cost)
                         : MapReader(read_text_file(file, named_at), file).read(options.cell_costs);
  map.scale = options.scale;
  map.origin = {file.string()};
  return map;
}

}  // namespace vrimmel
