add_library(vrimmel STATIC
  bake/bake.cpp
  bake/check.cpp
  bake/crowd.cpp
  bake/draw.cpp
  bake/entries.cpp
  bake/placement.cpp
  bake/plan.cpp
  bake/router.cpp
  benchmark/benchmark.cpp
  files/output_file.cpp
  files/table.cpp
  files/text_file.cpp
  measure/meter.cpp
  scenario/load.cpp
  scenario/starts_file.cpp
  scenario/toml_section.cpp
  scenario/validate.cpp
  scenario/wording.cpp
  selftest/first_difference.cpp
  selftest/lockstep.cpp
  selftest/scenes.cpp
  simulation/engine.cpp
  simulation/run.cpp
  simulation/simulation.cpp
  trajectory/database.cpp
  trajectory/formats.cpp
  trajectory/sqlite_reader.cpp
  trajectory/sqlite_writer.cpp
  trajectory/text_header.cpp
  trajectory/text_reader.cpp
  trajectory/text_writer.cpp)
add_library(vrimmel::vrimmel ALIAS vrimmel)
target_include_directories(vrimmel PUBLIC .)
target_compile_features(vrimmel PUBLIC cxx_std_20)
target_link_libraries(vrimmel PRIVATE
  vrimmel_host vrimmel_cuda vrimmel_checked fmt::fmt SQLite::SQLite3 tomlplusplus::tomlplusplus)
set_source_files_properties(simulation/simulation.cpp PROPERTIES
  COMPILE_DEFINITIONS VRIMMEL_VERSION="${PROJECT_VERSION}")

add_executable(vrimmel_cli
  cli/bench_command.cpp
  cli/check_command.cpp
  cli/main.cpp
  cli/measure_command.cpp
  cli/progress_bar.cpp
  cli/run_command.cpp
  cli/selftest_command.cpp)
set_target_properties(vrimmel_cli PROPERTIES OUTPUT_NAME vrimmel)
target_link_libraries(vrimmel_cli PRIVATE
  vrimmel vrimmel_options CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
