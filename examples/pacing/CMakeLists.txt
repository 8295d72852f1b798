cmake_minimum_required(VERSION 3.25)
project(pacing CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(steadylight 0.1 REQUIRED)
endif()

add_executable(pacing pacing.cpp options.cpp)
target_link_libraries(pacing PRIVATE steadylight::present)
