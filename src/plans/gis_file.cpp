// Shapefiles, GeoPackage, KML and FlatGeobuf, through the optional module of gdal_module.cpp.
#include <dlfcn.h>
#include <fmt/format.h>

#include <mutex>

#include "files/input_files.hpp"
#include "plans/formats.hpp"

namespace vrimmel::plans {
namespace {

using GisConverter = bool(const char* file, std::string* result);

/// The module lies beside this library.
GisConverter* load_gis_converter() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&load_gis_converter), &library);
  const auto file = std::filesystem::path(library.dli_fname).replace_filename("vrimmel-gdal.so");
  void* module = dlopen(file.c_str(), RTLD_NOW);
  if (void* entry = module != nullptr ? dlsym(module, "vrimmel_gis_to_geojson_1") : nullptr)
    return reinterpret_cast<GisConverter*>(entry);
  throw ShapeError(
      "it is a GIS file, which needs Vrimmel's GDAL module. Install the package vrimmel-gdal, or "
      "build it with: "
      "scripts/install-packages gdal && scripts/build -DVRIMMEL_GDAL=ON. Or convert the file with: "
      "ogr2ogr -t_srs EPSG:4326 plan.geojson FILE");
}

}  // namespace

Features read_gis_file(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    throw ShapeError("there is no such file. Check its name and folder");
  remember_input(file);
  for (const char* ending : {".shx", ".dbf", ".prj", ".cpg"})
    remember_input(std::filesystem::path(file).replace_extension(ending));
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::string text;
  // GDAL gives a meaning to prefixes such as "GPKG:", which an absolute path cannot have.
  if (load_gis_converter()(std::filesystem::canonical(file).c_str(), &text))
    return read_geojson(text, file.string());
  throw ShapeError(fmt::format("GDAL cannot read it ({}). Export it again", text));
}

}  // namespace vrimmel::plans
