#include "plans/osm_elements.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <charconv>
#include <memory>

#include "files/text_file.hpp"
#include "plans/formats.hpp"

namespace vrimmel::plans::osm {
namespace {

struct Attributes {
  const char** pairs;

  std::string_view operator[](std::string_view name) const {
    for (const char** pair = pairs; *pair != nullptr; pair += 2) {
      if (name == pair[0]) return pair[1];
    }
    return {};
  }

  template <class Number>
  Number number(std::string_view name) const {
    const std::string_view text = (*this)[name];
    Number number{};
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    if (parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() &&
        std::isfinite(number)) {
      return number;
    }
    throw ShapeError(fmt::format(R"({}="{}" is no number. Export the map again, with its nodes)",
                                 name, excerpt(text)));
  }

  Coordinates point(std::string_view longitude = "lon", std::string_view latitude = "lat") const {
    return {number<double>(longitude), number<double>(latitude)};
  }
};

class Collector {
 public:
  void open(std::string_view name, const Attributes& attributes) {
    if (++depth_ > kDeepestNesting)
      throw ShapeError(fmt::format("elements are nested more than {} deep", kDeepestNesting));
    if (depth_ == 1 && name != "osm") {
      throw ShapeError(
          fmt::format("it is XML of <{}>, and not of <osm>. A plan may be DXF, GeoJSON, "
                      "OpenStreetMap XML, WKT, PNG, PGM or a Moving AI map",
                      excerpt(name)));
    }
    if (depth_ == 2) open_element(name, attributes);
    if (depth_ == 3 && kind_ != Kind::none) open_detail(name, attributes);
  }

  void close() {
    if (--depth_ != 1) return;
    if (kind_ == Kind::way) elements.ways.back().tags = std::move(tags_);
    if (kind_ == Kind::relation) elements.relations.back().tags = std::move(tags_);
    if (kind_ == Kind::node && !tags_.empty())
      elements.tagged_nodes.push_back({std::move(tags_), {}, {}, {node_}});
    tags_.clear();
  }

  Elements elements;

 private:
  enum class Kind : std::uint8_t { none, node, way, relation };

  void open_element(std::string_view name, const Attributes& attributes) {
    budget_.spend(name == "node" ? 0 : 1);
    kind_ = Kind::none;
    // Files saved by an editor still list deleted elements.
    if (attributes["action"] == "delete" || attributes["visible"] == "false") return;
    if (name == "bounds") {
      if (!elements.bounds) elements.bounds.emplace();
      elements.bounds->include(attributes.point("minlon", "minlat"));
      elements.bounds->include(attributes.point("maxlon", "maxlat"));
    } else if (name == "node") {
      kind_ = Kind::node;
      node_budget_.spend(1);
      node_ = elements.nodes[attributes.number<Id>("id")] = attributes.point();
    } else if (name == "way") {
      kind_ = Kind::way;
      elements.ways.push_back({attributes.number<Id>("id")});
    } else if (name == "relation") {
      kind_ = Kind::relation;
      elements.relations.emplace_back();
    }
  }

  void open_detail(std::string_view name, const Attributes& attributes) {
    budget_.spend(1);
    if (name == "tag") {
      tags_.emplace(attributes["k"], attributes["v"]);
    } else if (name == "nd" && kind_ == Kind::way) {
      const Id id = elements.ways.back().nodes.emplace_back(attributes.number<Id>("ref"));
      if (!attributes["lat"].empty()) elements.nodes[id] = attributes.point();  // From Overpass.
    } else if (name == "member" && kind_ == Kind::relation && attributes["type"] == "way") {
      Relation& relation = elements.relations.back();
      (attributes["role"] == "inner" ? relation.inner_ways : relation.outer_ways)
          .push_back(attributes.number<Id>("ref"));
    }
  }

  int depth_ = 0;
  Kind kind_ = Kind::none;
  Coordinates node_{};
  Properties tags_;
  VertexBudget budget_;
  VertexBudget node_budget_;
};

/// Parser state. guard() stores exceptions, which must not propagate through Expat's C code.
struct Parsing {
  XML_Parser parser;
  Collector collector = {};
  std::exception_ptr error = {};
  XML_Size error_line = 0;

  template <class Work>
  static void guard(void* self, Work work) {
    Parsing& parsing = *static_cast<Parsing*>(self);
    try {
      if (!parsing.error) work(parsing.collector);
    } catch (...) {
      parsing.error = std::current_exception();
      parsing.error_line = XML_GetCurrentLineNumber(parsing.parser);
      XML_StopParser(parsing.parser, XML_FALSE);
    }
  }
};

void set_handlers(Parsing& parsing) {
  XML_SetUserData(parsing.parser, &parsing);
  XML_SetElementHandler(
      parsing.parser,
      [](void* self, const char* name, const char** attributes) {
        Parsing::guard(self, [&](Collector& collector) { collector.open(name, {attributes}); });
      },
      [](void* self, const char* /*name*/) {
        Parsing::guard(self, [](Collector& collector) { collector.close(); });
      });
  // Reject a DOCTYPE: its entities could expand to gigabytes, or refer to other files.
  XML_SetStartDoctypeDeclHandler(parsing.parser, [](void* self, auto... /*declaration*/) {
    Parsing::guard(self, [](Collector& /*collector*/) {
      throw ShapeError("it has a DOCTYPE, which OpenStreetMap XML never has. Remove it");
    });
  });
}

}  // namespace

Elements elements_in(std::string_view text, const std::string& file) {
  // The text is already UTF-8, whatever its XML declaration says.
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate("UTF-8"),
                                                                       XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  Parsing parsing{parser.get()};
  set_handlers(parsing);
  const size_t start = std::min(text.find_first_not_of(" \t\n"), text.size());
  const auto at = [&](XML_Size line) {
    return Location{
        file, static_cast<std::uint32_t>(line + std::ranges::count(text.substr(0, start), '\n'))};
  };
  if (XML_Parse(parser.get(), text.data() + start, static_cast<int>(text.size() - start),
                XML_TRUE) == XML_STATUS_OK) {
    return std::move(parsing.collector.elements);
  }
  try {
    if (parsing.error) std::rethrow_exception(parsing.error);
  } catch (const ShapeError& error) {
    throw InputError(at(parsing.error_line), error.what());
  }
  throw InputError(at(XML_GetCurrentLineNumber(parser.get())),
                   fmt::format("this is not valid XML ({}). Is it cut off? Export it again",
                               XML_ErrorString(XML_GetErrorCode(parser.get()))));
}

}  // namespace vrimmel::plans::osm
