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
