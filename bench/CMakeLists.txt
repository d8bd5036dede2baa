# Only this benchmark needs Detour, so it is left out where Debian's librecast-dev is absent.
find_path(DETOUR_INCLUDE_DIR DetourNavMeshQuery.h PATH_SUFFIXES recastnavigation)
find_library(DETOUR_LIBRARY Detour)
if(DETOUR_INCLUDE_DIR AND DETOUR_LIBRARY)
  add_executable(vrimmel_beside_detour beside_detour.cpp)
  target_include_directories(vrimmel_beside_detour SYSTEM PRIVATE ${DETOUR_INCLUDE_DIR})
  target_link_libraries(vrimmel_beside_detour PRIVATE vrimmel vrimmel_host fmt::fmt ${DETOUR_LIBRARY})
endif()

add_executable(vrimmel_measuring_cost measuring_cost.cpp)
target_link_libraries(vrimmel_measuring_cost PRIVATE vrimmel vrimmel_options fmt::fmt)
