find_package(benchmark REQUIRED)

# NAME_bench.cpp, or NAME_PART_bench.cpp, times the folder src/NAME. `./dev bench` builds and runs them.
add_custom_target(benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "_.*" "" layer ${name})
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE steadylight_${layer} benchmark::benchmark_main)
  add_dependencies(benchmarks ${name})
endforeach()
target_link_libraries(guard_bench PRIVATE steadylight_app)
target_compile_definitions(guard_bench PRIVATE
  EXAMPLE_APP="${PROJECT_SOURCE_DIR}/examples/cluster/app.toml")
target_link_libraries(render_bench PRIVATE steadylight_scene)
target_compile_definitions(render_bench PRIVATE SCENE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/scene")

find_package(nlohmann_json REQUIRED)
pkg_check_modules(baseline REQUIRED IMPORTED_TARGET cairo freetype2)
add_executable(cairo_baseline cairo_baseline.cpp)
target_link_libraries(cairo_baseline PRIVATE nlohmann_json::nlohmann_json PkgConfig::baseline)
add_subdirectory(wide)

add_library(count_allocations MODULE count_allocations.cpp)
add_dependencies(benchmarks count_allocations)

if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME steady_frames COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/footprint.py
           ${PROJECT_BINARY_DIR} --only-steady)
  add_test(NAME bench_pictures COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
           ${PROJECT_BINARY_DIR} --only-pictures)
endif()
