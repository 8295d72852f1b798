cmake_minimum_required(VERSION 3.25)
project(steadylight VERSION 0.1.0 LANGUAGES CXX)

option(STEADYLIGHT_GLES "Build the OpenGL ES renderer" ON)
option(STEADYLIGHT_WINDOW "Build the window output, which needs SDL2" ON)
option(STEADYLIGHT_GSTREAMER "Build the video files and pipelines of cameras" ON)
option(STEADYLIGHT_STATIC_LIBRARIES "Link libraries in where that makes the start quicker" OFF)
option(STEADYLIGHT_PROGRAM "Build the steadylight program, and install" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(STEADYLIGHT_TESTS "Build the tests, examples and benchmarks" OFF
  "STEADYLIGHT_PROGRAM;STEADYLIGHT_GLES;STEADYLIGHT_WINDOW;STEADYLIGHT_GSTREAMER" OFF)
option(STEADYLIGHT_FUZZ "Link the fuzz targets with libFuzzer (needs Clang)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Pixels are the same on every instruction set only if no multiply and add are fused.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
else()
  add_compile_options(-w) # The warnings that another project asks for are for its own code.
endif()
# In a unity build, GCC takes each source file for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/highway.cmake)
include(cmake/layers.cmake)
include(cmake/libraries.cmake)

# The folder order. A folder may include only base and the folders that it USES.
add_layer(base)
add_layer(geometry)
add_layer(design USES geometry)
add_layer(assets USES geometry)
add_layer(displaylist USES geometry assets)
add_layer(scene USES geometry design assets displaylist)
add_layer(buffers)
add_layer(render USES geometry assets displaylist buffers)
add_layer(present USES buffers)
add_layer(signals)
add_layer(guard USES buffers present signals)
add_layer(app USES geometry design assets displaylist scene buffers render present signals guard)
add_layer(cli USES geometry design assets displaylist scene buffers render present signals guard app)

if(STEADYLIGHT_PROGRAM)
  check_layer_order()
  add_executable(steadylight src/cli/main.cpp)
  target_include_directories(steadylight PRIVATE src)
  target_link_libraries(steadylight PRIVATE steadylight_cli)
  # Bound at once, each symbol is looked up once, and not again in each forked process.
  target_link_options(steadylight PRIVATE LINKER:-z,now,--as-needed,--gc-sections)
  add_subdirectory(packaging)
endif()

if(STEADYLIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(examples/3d)
  add_subdirectory(examples/pacing)
  add_subdirectory(examples/speedometer)
endif()
