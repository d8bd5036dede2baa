// The module vrimmel-gdal.so, which converts a GIS file to GeoJSON. gis_file.cpp loads it.
#include <cpl_conv.h>
#include <cpl_error.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <array>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

namespace {

using Json = nlohmann::json;

template <auto Release, class Handle>
auto held(Handle handle) {
  const auto release = [](Handle one) { Release(one); };
  return std::unique_ptr<std::remove_pointer_t<Handle>, decltype(release)>(handle);
}

std::string taken(char* text) {
  const auto owner = held<VSIFree>(text);
  return text != nullptr ? text : "";
}

std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// GeoPackage marks a layer without a coordinate system by one that is named "Undefined ...".
bool is_defined(OGRSpatialReferenceH crs) {
  const char* name = crs != nullptr ? OSRGetName(crs) : nullptr;
  return name != nullptr && !std::string_view(name).starts_with("Undefined");
}

std::string as_geojson(OGRFeatureH feature, const char* layer, OGRSpatialReferenceH crs) {
  Json properties{{"layer", layer}};
  for (int i = 0; i < OGR_F_GetFieldCount(feature); ++i) {
    if (OGR_F_IsFieldSetAndNotNull(feature, i) == 0) continue;
    properties[OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, i))] =
        OGR_F_GetFieldAsString(feature, i);
  }
  std::string geometry = "null";
  if (OGRGeometryH drawn = OGR_F_GetGeometryRef(feature)) {
    const auto straight = held<OGR_G_DestroyGeometry>(OGR_G_GetLinearGeometry(drawn, 0.0, nullptr));
    if (crs != nullptr && is_defined(OGR_G_GetSpatialReference(drawn)) &&
        OSRIsSame(crs, OGR_G_GetSpatialReference(drawn)) == 0 &&
        OGR_G_TransformTo(straight.get(), crs) != OGRERR_NONE)
      throw std::runtime_error("its layers are in coordinate systems that cannot be converted");
    // Without a system, the axes are written in the order in which they are stored.
    OGR_G_AssignSpatialReference(straight.get(), nullptr);
    geometry = taken(OGR_G_ExportToJson(straight.get()));
    if (geometry.empty()) throw std::runtime_error("it has a kind of geometry that is not flat");
  }
  return R"({"type":"Feature","properties":)" + dumped(properties) + R"(,"geometry":)" + geometry +
         '}';
}

std::string converted(const char* file) {
  constexpr size_t kMostBytes = size_t{1} << 29U;
  // Other drivers can read from the network, or from files that the first one names.
  constexpr std::array<const char*, 5> kDrivers{"ESRI Shapefile", "GPKG", "KML", "FlatGeobuf"};
  const auto dataset = held<GDALClose>(
      GDALOpenEx(file, GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, kDrivers.data(), nullptr, nullptr));
  if (!dataset) throw std::runtime_error(CPLGetLastErrorMsg());
  OGRSpatialReferenceH crs = nullptr;
  std::string features;
  for (int i = 0; i < GDALDatasetGetLayerCount(dataset.get()); ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset.get(), i);
    if (crs == nullptr && is_defined(OGR_L_GetSpatialRef(layer))) crs = OGR_L_GetSpatialRef(layer);
    CPLErrorReset();
    while (const auto feature = held<OGR_F_Destroy>(OGR_L_GetNextFeature(layer))) {
      if (CPLGetLastErrorType() >= CE_Failure) break;
      features.append(features.empty() ? "" : ",")
          .append(as_geojson(feature.get(), OGR_L_GetName(layer), crs));
      if (features.size() > kMostBytes)
        throw std::runtime_error("it is too large. Save a part of it");
    }
    if (CPLGetLastErrorType() >= CE_Failure) throw std::runtime_error(CPLGetLastErrorMsg());
  }
  char* wkt = nullptr;
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2"};
  if (crs != nullptr) OSRExportToWktEx(crs, &wkt, kOptions.data());
  const Json name = wkt != nullptr ? Json(taken(wkt)) : Json();
  return R"({"type":"FeatureCollection","crs":)" + dumped(name) + R"(,"features":[)" + features +
         "]}";
}

}  // namespace

/// Returns whether `result` holds GeoJSON. If not, it holds the reason.
extern "C" __attribute__((visibility("default"))) bool vrimmel_gis_to_geojson_1(
    const char* file, std::string* result) {
  CPLPushErrorHandler(CPLQuietErrorHandler);
  OSRSetPROJEnableNetwork(0);
  GDALAllRegister();
  bool is_read = true;
  try {
    *result = converted(file);
  } catch (const std::exception& error) {
    *result = error.what();
    is_read = false;
  }
  CPLPopErrorHandler();
  return is_read;
}
