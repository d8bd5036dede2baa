# scripts/install-packages lists the Debian and Ubuntu packages for these.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)

# CGAL's own target would add its compiler flags to every file of whatever links it.
find_path(CGAL_INCLUDE_DIR CGAL/version.h REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/geometry.hpp REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
add_library(vrimmel_cgal INTERFACE)
target_include_directories(vrimmel_cgal SYSTEM INTERFACE ${CGAL_INCLUDE_DIR} ${BOOST_INCLUDE_DIR})
target_link_libraries(vrimmel_cgal INTERFACE ${MPFR_LIBRARY} ${GMP_LIBRARY})

# Not every distribution ships GEOS's CMake package.
find_path(GEOS_INCLUDE_DIR geos_c.h REQUIRED)
find_library(GEOS_LIBRARY geos_c REQUIRED)
add_library(vrimmel_geos INTERFACE)
target_include_directories(vrimmel_geos SYSTEM INTERFACE ${GEOS_INCLUDE_DIR})
target_link_libraries(vrimmel_geos INTERFACE ${GEOS_LIBRARY})
