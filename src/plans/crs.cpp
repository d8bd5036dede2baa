#include "plans/crs.hpp"

#include <fmt/format.h>
#include <proj.h>
#include <proj_experimental.h>

#include <charconv>

#include "files/text_file.hpp"

namespace vrimmel::plans {
namespace {

using ProjObject = std::unique_ptr<PJ, decltype(&proj_destroy)>;

PJ_CONTEXT* proj_context() {
  thread_local const std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> kContext(
      [] {
        PJ_CONTEXT* context = proj_context_create();
        proj_context_set_enable_network(context, 0);
        proj_log_func(context, nullptr, [](void* /*data*/, int /*level*/, const char* /*text*/) {});
        return context;
      }(),
      &proj_context_destroy);
  return kContext.get();
}

ProjObject owned(PJ* object) {
  return {object, &proj_destroy};
}

ProjObject parsed_crs(std::string name) {
  if (name.starts_with('+') && name.find("+type=crs") == std::string::npos) name += " +type=crs";
  // Without a colon or a bracket, PROJ would take any system that has a similar name.
  if (name.find_first_of(":[=") == std::string::npos) return owned(nullptr);
  ProjObject crs = owned(proj_create(proj_context(), name.c_str()));
  // ArcGIS writes its own codes, such as 102100 for Web Mercator, as if they were EPSG's.
  if (!crs && lower_case(name).find("epsg") != std::string::npos) {
    const std::string esri = "ESRI:" + name.substr(name.find_last_of(":/") + 1);
    crs = owned(proj_create(proj_context(), esri.c_str()));
  }
  return crs && proj_is_crs(crs.get()) != 0 ? std::move(crs) : owned(nullptr);
}

std::string text_or_empty(const char* text) {
  return text != nullptr ? text : "";
}

std::string code_of(const PJ* crs) {
  const std::string code = text_or_empty(proj_get_id_code(crs, 0));
  return code.empty() ? code : text_or_empty(proj_get_id_auth_name(crs, 0)) + ':' + code;
}

std::string as_text(const PJ* crs) {
  const std::string text =
      text_or_empty(proj_as_proj_string(proj_context(), crs, PJ_PROJ_5, nullptr));
  return !text.empty() ? text
                       : text_or_empty(proj_as_wkt(proj_context(), crs, PJ_WKT2_2019, nullptr));
}

}  // namespace

Crs crs_named(const std::string& name) {
  PJ_CONTEXT* context = proj_context();
  ProjObject crs = parsed_crs(name);
  if (crs && proj_get_type(crs.get()) == PJ_TYPE_COMPOUND_CRS)
    crs = owned(proj_crs_get_sub_crs(context, crs.get(), 0));
  const bool is_bound = crs && proj_get_type(crs.get()) == PJ_TYPE_BOUND_CRS;
  const ProjObject source = owned(is_bound ? proj_get_source_crs(context, crs.get()) : nullptr);
  const PJ* base = is_bound ? source.get() : crs.get();
  const PJ_TYPE type = base != nullptr ? proj_get_type(base) : PJ_TYPE_UNKNOWN;
  const bool is_geographic = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
  if (!is_geographic && type != PJ_TYPE_PROJECTED_CRS && type != PJ_TYPE_ENGINEERING_CRS) {
    throw ShapeError(
        fmt::format("its coordinate system \"{}\" is not known to be a map's", excerpt(name)));
  }
  const std::string code = code_of(base);
  Crs result{.definition = code.empty() ? as_text(crs.get()) : code};
  if (is_geographic) return result;

  const ProjObject axes = owned(proj_crs_get_coordinate_system(context, base));
  proj_cs_get_axis_info(context, axes.get(), 0, nullptr, nullptr, nullptr, &result.metres_per_unit,
                        nullptr, nullptr, nullptr);
  result.kind = type == PJ_TYPE_PROJECTED_CRS ? Crs::Kind::projected : Crs::Kind::local;
  if (result.kind == Crs::Kind::local) return result;
  result.in_metres = result.definition;
  if (result.metres_per_unit == 1.0) return result;
  const ProjObject metric =
      owned(proj_crs_alter_cs_linear_unit(context, base, "metre", 1.0, "EPSG", "9001"));
  result.in_metres = as_text(metric.get());
  if (!code.empty() && result.in_metres.starts_with('+'))
    result.in_metres += fmt::format(" +title=\"{} in metres\"", code);
  return result;
}

std::string local_projection(Coordinates origin) {
  return fmt::format("+proj=tmerc +lat_0={} +lon_0={} +k=1 +datum=WGS84 +units=m +type=crs",
                     origin.y, origin.x);
}

std::optional<Coordinates> origin_of_projection(const std::string& definition) {
  const auto value_after = [&](std::string_view key) {
    double value = 0.0;
    if (const size_t at = definition.find(key); at != std::string::npos)
      std::from_chars(definition.data() + at + key.size(), definition.data() + definition.size(),
                      value);
    return value;
  };
  const Coordinates origin{value_after("+lon_0="), value_after("+lat_0=")};
  return local_projection(origin) == definition ? std::optional(origin) : std::nullopt;
}

Transformation::Transformation(const std::string& from, const std::string& to) {
  const ProjObject operation =
      owned(proj_create_crs_to_crs(proj_context(), from.c_str(), to.c_str(), nullptr));
  if (operation)
    operation_ = owned(proj_normalize_for_visualization(proj_context(), operation.get()));
  if (operation_) return;
  throw ShapeError(
      fmt::format("PROJ cannot convert from {} to {}. Export it in longitude and latitude",
                  excerpt(from), excerpt(to)));
}

Coordinates Transformation::operator()(Coordinates point) const {
  const PJ_COORD result =
      proj_trans(operation_.get(), PJ_FWD, proj_coord(point.x, point.y, 0.0, HUGE_VAL));
  return {result.xy.x, result.xy.y};  // NOLINT(cppcoreguidelines-pro-type-union-access)
}

}  // namespace vrimmel::plans
