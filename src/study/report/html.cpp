#include "study/report/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace vrimmel::report {
namespace {

bool starts_letter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  for (size_t end = text.find_first_of("\n\t"); end != std::string_view::npos;
       end = text.find_first_of("\n\t")) {
    html += escaped_for_markup(text.substr(0, end)) + text[end];
    text.remove_prefix(end + 1);
  }
  return html + escaped_for_markup(text);
}

size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, starts_letter);
}

std::string truncated(std::string_view text, size_t most_letters) {
  size_t letters = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (starts_letter(text[i]) && ++letters > most_letters)
      return std::string(text.substr(0, i)) + "…";
  }
  return std::string(text);
}

std::string shortened(std::string_view text, size_t most_letters) {
  return escaped(truncated(text, most_letters));
}

std::string counted(size_t count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", fmt::group_digits(count), count == 1 ? one : several);
}

std::string coordinates(Position position) {
  return fmt::format("({},&nbsp;{})", fixed(position.x, 1), fixed(position.y, 1));
}

std::string_view colour_of(size_t variant) {
  // Okabe-Ito colours that are dark enough for a thin line, and as a background for white text.
  constexpr std::array<std::string_view, kVariantsPerChart> kColours{"#0072b2", "#d55e00",
                                                                     "#009e73", "#b4588e"};
  return kColours[variant % kColours.size()];
}

std::string badge(size_t variant) {
  return fmt::format(R"(<span class="badge" style="background:{}">{}</span>)", colour_of(variant),
                     variant + 1);
}

std::string variant_name(const Design& design, size_t variant) {
  if (design.variants.size() == 1) return "";
  std::vector<std::string> values;
  for (size_t i = 0; i < design.sweeps.size(); ++i) {
    const std::string& key = design.sweeps[i].key;
    // Drop the key's first component to save space. The report's first table has the full key.
    values.push_back(fmt::format("{} = {}", shortened(key.substr(key.find('.') + 1), 32),
                                 shortened(design.variants[variant].values[i].shown, 24)));
  }
  return fmt::format(R"(<span class="variant" title="{}">{}<span>{}</span></span>)",
                     escaped(design.variants[variant].label), badge(variant),
                     fmt::join(values, "<br>"));
}

std::string paragraph(std::string_view html) {
  return fmt::format("<p>{}</p>\n", html);
}

std::string note(std::string_view html) {
  return fmt::format("<p class=\"note\">{}</p>\n", html);
}

std::string figure(std::string_view caption_html, std::string_view html) {
  if (caption_html.empty()) return fmt::format("<figure>{}</figure>\n", html);
  return fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", caption_html, html);
}

std::string figure_grid(size_t columns, std::string_view html) {
  return fmt::format("<div class=\"grid\" style=\"--columns:{}\">\n{}</div>\n", columns, html);
}

void Table::add_row(const std::vector<std::string>& html, bool continues) {
  rows_ += continues ? R"(<tr class="continued">)" : "<tr>";
  for (size_t i = 0; i < html.size(); ++i) {
    rows_ +=
        fmt::format("<td{}>{}</td>", columns_[i].holds_numbers ? R"( class="n")" : "", html[i]);
  }
  rows_ += "</tr>\n";
}

std::string Table::html() const {
  if (rows_.empty()) return "";
  std::string head;
  for (const Column& column : columns_) {
    head += fmt::format("<th{}>{}</th>", column.holds_numbers ? R"( class="n")" : "", column.html);
  }
  return fmt::format("<table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table>\n", head, rows_);
}

}  // namespace vrimmel::report
