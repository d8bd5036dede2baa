#include "plans/osm/dialects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files/text_file.hpp"
#include "geometry/shape.hpp"

namespace vrimmel::plans::osm {
namespace {

constexpr size_t kNowhere = std::string::npos;

void blank_out(std::string& text, size_t start, size_t end) {
  std::replace_if(
      text.begin() + static_cast<std::ptrdiff_t>(start),
      text.begin() + static_cast<std::ptrdiff_t>(end), [](char c) { return c != '\n'; }, ' ');
}

/// The positions of an element's first '<', of its content, and of what follows it.
struct XmlElement {
  size_t start;
  size_t content;
  size_t content_end;
  size_t end;
};

/// No element of this format holds another of the same name.
XmlElement element_at(std::string_view text, size_t start) {
  const size_t name_end = text.find_first_of(" \t\n/>", start);
  const size_t content = text.find('>', start) + 1;
  if (content != 0 && text[content - 2] == '/') return {start, content, content, content};
  const std::string closing = fmt::format("</{}>", text.substr(start + 1, name_end - start - 1));
  const size_t content_end = content == 0 ? kNowhere : text.find(closing, content);
  if (content_end == kNowhere) throw ShapeError("an element is never closed. Is it cut off?");
  return {start, content, content_end, content_end + closing.size()};
}

std::string_view attribute_in(std::string_view tag, const std::string& name) {
  const size_t at = tag.find(' ' + name + '=');
  if (at == kNowhere) return {};
  const std::string_view rest = tag.substr(std::min(at + name.size() + 3, tag.size()));
  return rest.substr(0, rest.find_first_of("\"'"));
}

void standardise_root(std::string& text) {
  if (text.find("<!DOCTYPE") != kNowhere)
    throw ShapeError("it has a DOCTYPE, which OpenStreetMap XML never has. Remove it");
  // The text is UTF-8 by now, whatever its declaration says.
  size_t root = text.find('<');
  if (root != kNowhere && text.compare(root, 5, "<?xml") == 0 && text.find("?>") != kNowhere)
    blank_out(text, root, text.find("?>") + 2);
  while ((root = text.find('<', root)) != kNowhere && text.compare(root, 4, "<!--") == 0)
    root = text.find("-->", root);
  if (root == kNowhere) throw ShapeError("it holds no XML element. Is it cut off?");
  const std::string name = text.substr(root + 1, text.find_first_of(" \t\n/>", root) - root - 1);
  if (name != "osm") {
    throw ShapeError(
        fmt::format("it is XML of <{}>, and not of <osm>. docs/plans.md lists the formats of a "
                    "plan, and `vrimmel init` reads JuPedSim's <geometry>",
                    excerpt(name)));
  }
  if (text.find("version", root) > text.find('>', root)) text.insert(root + 4, " version='0.6'");
}

/// Overpass answers with what it has, and a remark, when it runs out of time or memory.
void refuse_partial_answer(std::string_view text) {
  const size_t at = text.find("<remark>");
  if (at == kNowhere) return;
  const XmlElement remark = element_at(text, at);
  const std::string_view words = text.substr(remark.content, remark.content_end - remark.content);
  if (words.find("error") == kNowhere) return;
  throw ShapeError(fmt::format(
      "it is a partial answer of the Overpass server, which says \"{}\". Ask again, with a longer "
      "timeout or for a smaller area",
      excerpt(trimmed(words))));
}

/// JOSM still lists what was deleted, and Overpass may add the centres of ways.
void remove_marked(std::string& text) {
  for (const char* mark : {" action='delete'", " action=\"delete\"", "<center "}) {
    for (size_t at = 0; (at = text.find(mark, at)) != kNowhere;) {
      const size_t start = text.rfind('<', at);
      if (start == kNowhere) break;
      const XmlElement element = element_at(text, start);
      blank_out(text, element.start, element.end);
      at = std::max(at + 1, element.end);
    }
  }
}

/// With "out geom", Overpass puts the points of a relation's ways inside its members.
void lift_member_ways(std::string& text) {
  std::string ways;
  for (size_t at = 0; (at = text.find("<member ", at)) != kNowhere;) {
    const XmlElement member = element_at(text, at);
    const std::string_view view = text;
    const std::string_view tag = view.substr(member.start, member.content - member.start);
    if (member.content < member.content_end && attribute_in(tag, "type") == "way") {
      ways += fmt::format("<way id='{}'>{}</way>", attribute_in(tag, "ref"),
                          view.substr(member.content, member.content_end - member.content));
    }
    blank_out(text, member.content, member.content_end);
    at = member.end;
  }
  if (const size_t end = text.rfind("</osm>"); end != kNowhere) text.insert(end, ways);
}

}  // namespace

std::string as_standard_xml(std::string text) {
  standardise_root(text);
  refuse_partial_answer(text);
  remove_marked(text);
  lift_member_ways(text);
  return text;
}

}  // namespace vrimmel::plans::osm
