# `runtime` is all that a wheel holds. The programs find each other in one folder, and the library
# by a relative path, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(program_folder ${CMAKE_INSTALL_LIBEXECDIR}/vrimmel)
set(data_folder ${CMAKE_INSTALL_DATADIR}/vrimmel)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vrimmel)
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_LIBEXECDIR}/vrimmel ${CMAKE_INSTALL_FULL_LIBDIR})

foreach(program vrimmel_cli vrimmel-view vrimmel-render vrimmel_mpi)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
    install(TARGETS ${program} DESTINATION ${program_folder} COMPONENT runtime)
  endif()
endforeach()
install(DIRECTORY python/importers DESTINATION ${program_folder} COMPONENT runtime
  PATTERN __pycache__ EXCLUDE)
install(TARGETS vrimmel EXPORT vrimmel-targets
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# It depends on all of GDAL, so it is a Debian package of its own, and a wheel leaves it out.
if(TARGET vrimmel_gdal)
  install(TARGETS vrimmel_gdal DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT gdal)
endif()
install(DIRECTORY data DESTINATION ${data_folder} COMPONENT runtime)
install(FILES viewer/fonts/LICENSE RENAME LICENSE.DejaVu DESTINATION ${data_folder} COMPONENT runtime)

set(staged ${PROJECT_BINARY_DIR}/to-install)
file(MAKE_DIRECTORY ${staged})
file(RELATIVE_PATH to_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/vrimmel)
file(CREATE_LINK ${to_programs}/vrimmel ${staged}/vrimmel SYMBOLIC)
install(FILES ${staged}/vrimmel TYPE BIN COMPONENT system)
install(FILES ${PROJECT_BINARY_DIR}/completion.bash RENAME vrimmel
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT system)
# Debian's zsh looks for those of packages in a folder of their own.
foreach(folder site-functions vendor-completions)
  install(FILES ${PROJECT_BINARY_DIR}/completion.zsh RENAME _vrimmel
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} COMPONENT system)
endforeach()
install(DIRECTORY examples DESTINATION ${data_folder} COMPONENT system PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC COMPONENT system)
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff TYPE DOC COMPONENT system)

# The library is shared, and its headers include only the standard's, so a user finds nothing else.
install(DIRECTORY include/vrimmel TYPE INCLUDE COMPONENT development)
install(EXPORT vrimmel-targets FILE vrimmel-config.cmake NAMESPACE vrimmel::
  DESTINATION ${package_folder} COMPONENT development)
write_basic_package_version_file(${staged}/vrimmel-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${staged}/vrimmel-config-version.cmake
  DESTINATION ${package_folder} COMPONENT development)

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Vrimmel maintainers")
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_COMPONENTS_ALL runtime development system)
  set(CPACK_DEBIAN_MAIN_PACKAGE_NAME vrimmel)
  set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Simulates crowds of up to millions of people, with the same result on a CPU\nor an NVIDIA GPU. It has the programs, the C++ library and its headers.")
  if(TARGET vrimmel_gdal)
    list(APPEND CPACK_COMPONENTS_ALL gdal)
    set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS vrimmel-gdal)
    set(CPACK_DEBIAN_GDAL_PACKAGE_DEPENDS "vrimmel (= ${PROJECT_VERSION})")
    set(CPACK_DEBIAN_GDAL_DESCRIPTION "Lets Vrimmel read shapefiles, GeoPackage, KML and FlatGeobuf.")
  endif()
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(VRIMMEL_VIEWER)
    # These are loaded while it runs, so no scan of the programs finds them.
    set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "libgl1, libegl1")
    set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "ffmpeg, libgl1-mesa-dri")
  endif()
  include(CPack)
  foreach(component runtime development system)
    cpack_add_component(${component} GROUP main)
  endforeach()
endif()
