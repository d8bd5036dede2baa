#include "plans/layer_names.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <string>

#include "files/encoding.hpp"

namespace vrimmel::plans {
namespace {

// In the order of LayerKind. Each entry begins a word of the name. A full stop marks a word's end.
constexpr std::array<std::string_view, 6> kLayerWords{
    "anno text txt dim. dims. dimension title ttlb sheet border. viewport vport defpoints grid "
    "axis axes. legend label note. notes. iden. north bemass beschrift achse raster plankopf "
    "planrahmen schriftfeld cotation cote cota cartouche cajet quote текст размер оси. рамк штамп",
    "door tür tuer porte puerta porta. deur двер",
    "furn seat chair desk table sofa equip eqpm fixt casework case. plant san. sanit plumb möbel "
    "moebel einricht bestuhl stuhl mobil meubl muebl arred мебел",
    "col. cols. column pillar stütz stuetz säule poteau pilar pilastr kolom колонн",
    "wall partition glaz glass window wind. curtain concr plaster masonry wand wänd waend mauer "
    "fenster mur. murs. muro muri cloison fenêtre pared tabique ventana parete finestr muur стен "
    "перегород окн",
    "floor flor. slab boden fussboden sol. suelo paviment vloer walkable пол."};

}  // namespace

LayerKind kind_of_layer(std::string_view name) {
  // The layers of a bound external reference carry its file's name in front.
  name.remove_prefix(name.find_last_of("|$") + 1);
  std::string words = '.' + case_folded(name) + '.';
  std::ranges::replace_if(
      words, [](unsigned char c) { return c < 0x80 && (c < 'a' || c > 'z'); }, '.');
  for (size_t kind = 0; kind < kLayerWords.size(); ++kind) {
    for (const auto word : std::views::split(kLayerWords.at(kind), ' ')) {
      if (words.find('.' + std::string(word.begin(), word.end())) != std::string::npos)
        return static_cast<LayerKind>(kind);
    }
  }
  return LayerKind::unknown;
}

}  // namespace vrimmel::plans
