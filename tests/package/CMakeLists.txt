# The stand-ins for what a build may leave out, so that they are compiled and linted.
file(GLOB_RECURSE stand_ins CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*absent.cpp)
add_library(stand_ins OBJECT ${stand_ins})
target_include_directories(stand_ins PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(stand_ins PRIVATE -O0)
target_link_libraries(stand_ins PRIVATE steadylight_base)

# A user's project would have to be built with the sanitizers, or the cross compiler, too.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME package COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/as_installed.py
           ${PROJECT_BINARY_DIR})
  set_tests_properties(package PROPERTIES TIMEOUT 900)
endif()
