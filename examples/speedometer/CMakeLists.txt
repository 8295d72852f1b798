# Copy this folder to start a project. It uses the installed steadylight, or with
# -DSTEADYLIGHT_GIT=URL it fetches and builds its own.
cmake_minimum_required(VERSION 3.25)
project(speedometer CXX)

if(STEADYLIGHT_GIT)
  include(FetchContent)
  FetchContent_Declare(steadylight GIT_REPOSITORY ${STEADYLIGHT_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(steadylight)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(steadylight 0.1 REQUIRED)
endif()

add_library(speedometer_logic STATIC speedometer.cpp)
target_link_libraries(speedometer_logic PUBLIC steadylight::app)
target_compile_definitions(speedometer_logic PUBLIC SPEEDOMETER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(speedometer main.cpp)
target_link_libraries(speedometer PRIVATE speedometer_logic steadylight::cli)

find_package(GTest QUIET)
if(GTest_FOUND)
  enable_testing()
  add_executable(speedometer_test speedometer_test.cpp)
  target_link_libraries(speedometer_test PRIVATE speedometer_logic GTest::gtest_main)
  add_test(NAME speedometer COMMAND speedometer_test)
endif()
