add_library(vrimmel SHARED
  bake/bake.cpp
  bake/cells.cpp
  bake/crowd.cpp
  bake/doors.cpp
  bake/entries.cpp
  bake/exit_parts.cpp
  bake/fit.cpp
  bake/gatherings.cpp
  bake/journeys.cpp
  bake/layers.cpp
  bake/lookouts.cpp
  bake/own_paths.cpp
  bake/placement.cpp
  bake/plan.cpp
  bake/planners.cpp
  bake/router.cpp
  bake/router_changes.cpp
  bake/router_plans.cpp
  bake/steering.cpp
  benchmark/city.cpp
  benchmark/mazes.cpp
  benchmark/measurement.cpp
  benchmark/plot.cpp
  benchmark/report.cpp
  benchmark/report_json.cpp
  benchmark/report_text.cpp
  benchmark/timing.cpp
  benchmark/workloads.cpp
  editing/binding.cpp
  editing/editor.cpp
  editing/revision.cpp
  export/export.cpp
  export/usd_text.cpp
  export/usd_writer.cpp
  files/csv.cpp
  files/image_file.cpp
  files/input_files.cpp
  files/output_file.cpp
  files/scratch_file.cpp
  files/archive.cpp
  files/svg.cpp
  files/table.cpp
  files/text_file.cpp
  inspection/check.cpp
  inspection/crowd_drawing.cpp
  inspection/drawing.cpp
  inspection/findings.cpp
  inspection/starter.cpp
  measure/exit_finder.cpp
  measure/figures.cpp
  measure/instruments.cpp
  measure/measure.cpp
  measure/node_map.cpp
  measure/people.cpp
  measure/tables.cpp
  measure/watch.cpp
  measure/windows.cpp
  measure/messages.cpp
  paths/batch.cpp
  paths/drawing.cpp
  paths/path_planner.cpp
  paths/pathing.cpp
  paths/query_file.cpp
  paths/scenario_terrain.cpp
  plans/assembly.cpp
  plans/choice.cpp
  plans/contents.cpp
  plans/conversion.cpp
  plans/curves.cpp
  plans/dxf_entities.cpp
  plans/dxf_file.cpp
  plans/dxf_records.cpp
  plans/formats.cpp
  plans/geojson_file.cpp
  plans/osm_elements.cpp
  plans/osm_file.cpp
  plans/outlining.cpp
  plans/projection.cpp
  plans/reader.cpp
  plans/repairs.cpp
  plans/selector.cpp
  plans/source.cpp
  plans/tracing.cpp
  playback/continuation.cpp
  playback/figure.cpp
  playback/playback.cpp
  playback/frame_source.cpp
  playback/scenery.cpp
  scenario/behaviour_kinds.cpp
  scenario/distributions.cpp
  scenario/draw.cpp
  scenario/field_file.cpp
  scenario/fingerprint.cpp
  scenario/load.cpp
  scenario/load_journeys.cpp
  scenario/load_shapes.cpp
  scenario/load_steering.cpp
  scenario/map_file.cpp
  scenario/planner_settings.cpp
  scenario/presets.cpp
  scenario/starts_file.cpp
  scenario/toml_section.cpp
  scenario/validate.cpp
  scenario/validate_journeys.cpp
  scenario/validate_steering.cpp
  scenario/messages.cpp
  selftest/between_steps.cpp
  selftest/first_difference.cpp
  selftest/lockstep.cpp
  selftest/scenes.cpp
  simulation/backend_choice.cpp
  simulation/checkpoint.cpp
  simulation/deadline.cpp
  simulation/engine.cpp
  simulation/exit_flows.cpp
  simulation/protection.cpp
  simulation/record_layouts.cpp
  simulation/room.cpp
  simulation/route_tracer.cpp
  simulation/run.cpp
  simulation/run_survey.cpp
  simulation/simulation.cpp
  simulation/snapshots.cpp
  simulation/unpack.cpp
  simulation/walks.cpp
  study/capacity.cpp
  study/job_dispatch.cpp
  study/design.cpp
  study/folder.cpp
  study/record.cpp
  study/report/chart.cpp
  study/report/heat_map.cpp
  study/report/html.cpp
  study/report/plan_picture.cpp
  study/report/report.cpp
  study/report/sections_of_figures.cpp
  study/report/sections_of_places.cpp
  study/report/sections_of_runs.cpp
  study/report/sketch.cpp
  study/results.cpp
  study/runner.cpp
  study/statistics.cpp
  study/stored.cpp
  study/study.cpp
  study/sweep.cpp
  study/tables.cpp
  trajectory/database.cpp
  trajectory/description_json.cpp
  trajectory/file_writer.cpp
  trajectory/formats.cpp
  trajectory/hdf5.cpp
  trajectory/hdf5_list.cpp
  trajectory/hdf5_reader.cpp
  trajectory/hdf5_writer.cpp
  trajectory/plan_file.cpp
  trajectory/spool.cpp
  trajectory/sqlite_reader.cpp
  trajectory/sqlite_writer.cpp
  trajectory/text_header.cpp
  trajectory/text_reader.cpp
  trajectory/text_row.cpp
  trajectory/text_writer.cpp
  trajectory/walk_rows.cpp)
vrimmel_unity_build(vrimmel)
vrimmel_optimise(2 vrimmel)
add_library(vrimmel::vrimmel ALIAS vrimmel)
# The runtime of a sanitizer must be loaded first, so a user's program links it too.
target_link_options(vrimmel INTERFACE ${sanitizers})
target_include_directories(vrimmel PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_compile_features(vrimmel PUBLIC cxx_std_20)

# Links the library's objects with a CUDA runtime. The tests do it a second time, with warpsim.
function(vrimmel_link_library target cuda_runtime)
  # Programs keep compiling from one release to the next, but have to be compiled again.
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME vrimmel LINKER_LANGUAGE CXX
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic-functions)
  target_link_libraries(${target} PRIVATE
    $<LINK_LIBRARY:WHOLE_ARCHIVE,vrimmel_host_code> vrimmel_cuda ${cuda_runtime} vrimmel_checked
    EXPAT::EXPAT fmt::fmt glm::glm nlohmann_json::nlohmann_json PkgConfig::DEFLATE
    PkgConfig::GEOGRAPHIC PkgConfig::HDF5 PNG::PNG SQLite::SQLite3 tomlplusplus::tomlplusplus ZLIB::ZLIB)
endfunction()
# With the static runtime, a program starts on a machine that has no CUDA.
vrimmel_link_library(vrimmel "$<$<BOOL:${has_cuda}>:CUDA::cudart_static>")
target_include_directories(vrimmel SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_compile_definitions(vrimmel PRIVATE VRIMMEL_VERSION="${PROJECT_VERSION}")

# For the project's own programs, which also use headers that are not public.
add_library(vrimmel_internals INTERFACE)
target_include_directories(vrimmel_internals INTERFACE .)
target_link_libraries(vrimmel_internals INTERFACE vrimmel vrimmel_options fmt::fmt)

# What the command line shares with the programs that draw pictures.
add_library(vrimmel_program STATIC cli/arguments.cpp cli/completion.cpp cli/program.cpp cli/progress_bar.cpp)
vrimmel_unity_build(vrimmel_program)
target_link_libraries(vrimmel_program PUBLIC vrimmel_internals PRIVATE CLI11::CLI11)

add_executable(vrimmel_cli
  cli/bench_command.cpp
  cli/bench_mazes.cpp
  cli/check_command.cpp
  cli/export_command.cpp
  cli/init_command.cpp
  cli/launcher.cpp
  cli/main.cpp
  cli/measure_command.cpp
  cli/path_command.cpp
  cli/path_printer.cpp
  cli/run_command.cpp
  cli/selftest_command.cpp
  cli/study_command.cpp)
vrimmel_unity_build(vrimmel_cli)
vrimmel_optimise(1 vrimmel_cli vrimmel_program)
set_target_properties(vrimmel_cli PROPERTIES OUTPUT_NAME vrimmel)
target_link_libraries(vrimmel_cli PRIVATE
  vrimmel_program nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

foreach(shell bash zsh)
  add_custom_command(TARGET vrimmel_cli POST_BUILD
    COMMAND vrimmel_cli completion ${shell} > ${PROJECT_BINARY_DIR}/completion.${shell})
endforeach()

# Loaded only by one of several ranks, so that `vrimmel` starts, and can be shipped, without MPI.
if(VRIMMEL_MPI)
  add_library(vrimmel_mpi MODULE study/mpi_ranks.cpp)
  set_target_properties(vrimmel_mpi PROPERTIES
    PREFIX "" OUTPUT_NAME vrimmel-mpi LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  target_include_directories(vrimmel_mpi PRIVATE . ../include)
  target_link_libraries(vrimmel_mpi PRIVATE vrimmel_options MPI::MPI_CXX)
  add_dependencies(vrimmel_cli vrimmel_mpi)
endif()
