find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(vrimmel_tests
  host/cost_queue_test.cpp
  host/navmesh_test.cpp
  host/piecewise_test.cpp
  host/portal_graph_test.cpp
  host/routes_test.cpp
  kernels/flocking_test.cpp
  kernels/neighbours_test.cpp
  kernels/orca_reference_test.cpp
  kernels/solver_test.cpp
  kernels/steering_test.cpp
  library/batch_test.cpp
  library/behaviours_test.cpp
  library/benchmark_test.cpp
  library/cases_test.cpp
  library/changes_test.cpp
  library/checkpoint_test.cpp
  library/crowd_test.cpp
  library/determinism_test.cpp
  library/doors_test.cpp
  library/endings_test.cpp
  library/entering_test.cpp
  library/exits_test.cpp
  library/figures_test.cpp
  library/flocks_test.cpp
  library/input_test.cpp
  library/inspect_test.cpp
  library/journeys_test.cpp
  library/keys_test.cpp
  library/own_files_test.cpp
  library/paths_on_grids_test.cpp
  library/paths_test.cpp
  library/playback_test.cpp
  library/properties_test.cpp
  library/recording_test.cpp
  library/regions_test.cpp
  library/routing_test.cpp
  library/scale_test.cpp
  library/sleep_test.cpp
  library/steering_test.cpp
  library/survey_test.cpp
  library/trips_test.cpp
  library/walking_test.cpp
  support/paths.cpp
  support/plain_geometry.cpp
  support/runs.cpp)
target_include_directories(vrimmel_tests PRIVATE .)
target_compile_definitions(vrimmel_tests PRIVATE VRIMMEL_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(vrimmel_tests PRIVATE
  vrimmel_internals vrimmel_host GTest::gmock GTest::gtest_main glm::glm
  nlohmann_json::nlohmann_json)
if(VRIMMEL_VIEWER)
  add_subdirectory(fuzz)  # One of its parsers reads camera files.
  target_sources(vrimmel_tests PRIVATE fuzz/samples_test.cpp viewer/stage_test.cpp)
  target_link_libraries(vrimmel_tests PRIVATE vrimmel_parsers vrimmel_stage)
endif()
vrimmel_unity_build(vrimmel_tests)
vrimmel_optimise(1 vrimmel_tests)

# A program of its own, because it compiles the kernels' headers with their checks on.
add_executable(vrimmel_device_tests kernels/checked_device_test.cpp)
target_link_libraries(vrimmel_device_tests PRIVATE
  vrimmel_checked vrimmel_checked_device GTest::gtest_main)

# warpsim uses x86's floating-point modes, and reserves more addresses than AddressSanitizer allows.
if(has_cuda AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT VRIMMEL_SANITIZE)
  add_subdirectory(warpsim)
  add_subdirectory(gpu)
else()
  file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/warpsim)  # Left by an earlier configuration.
endif()

function(add_tests program filter)
  gtest_discover_tests(${program} TEST_FILTER ${filter} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900 ${ARGN})
endfunction()

add_tests(vrimmel_tests "OrcaReference.*" LABELS orca-reference)
add_tests(vrimmel_tests "Gpu.*" LABELS gpu)
add_tests(vrimmel_tests "*Long*" LABELS long)
add_tests(vrimmel_tests "-OrcaReference.*:Gpu.*:*Long*")
add_tests(vrimmel_device_tests "*")
foreach(set IN LISTS vrimmel_instruction_sets)
  add_executable(signed_zeros_${set} host/signed_zeros.cpp)
  target_include_directories(signed_zeros_${set} PRIVATE .)
  target_link_libraries(signed_zeros_${set} PRIVATE vrimmel_${set})
  add_test(NAME SignedZeros.${set} COMMAND signed_zeros_${set})
  set_tests_properties(SignedZeros.${set} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME examples.robot COMMAND robot)
set_tests_properties(examples.robot PROPERTIES PASS_REGULAR_EXPRESSION "passed, with 0 contacts")
add_test(NAME examples.game_loop COMMAND game_loop)
set_tests_properties(examples.game_loop PROPERTIES PASS_REGULAR_EXPRESSION "30 of 30 arrived")
# A program that was written for a release must keep working. These files never change.
function(add_released_example name printed)
  add_executable(released_${name} stored/release-0.1.0/cpp/${name}.cpp)
  target_link_libraries(released_${name} PRIVATE vrimmel::vrimmel)
  add_test(NAME released.${name} COMMAND released_${name} ${ARGN})
  set_tests_properties(released.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${printed})
endfunction()
add_released_example(find_paths "outside")
add_released_example(game_loop "30 of 30 arrived")
add_released_example(run_a_file "42 of 42 arrived" ${PROJECT_SOURCE_DIR}/data/doorway.toml released.h5)
add_test(NAME selftest COMMAND vrimmel_cli selftest)
set_tests_properties(selftest PROPERTIES COST 100)  # The longest starts first.
