find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/vm_tests.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/emulation.cmake)
command_for(program steadylight)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC steadylight_base GTest::gmock GTest::gtest_main rapidcheck)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PROGRAM=\"${program}\"")

# add_suite(NAME library...) makes the test NAME, and the program NAME_test, from the *.cpp files
# of the calling folder. Their own code is not optimised, which halves the time to build them.
function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_fuzz\\.cpp$")
  add_executable(${name}_test ${sources})
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endfunction()

# add_fuzzer(NAME library...) compiles NAME_fuzz.cpp. The fuzz preset makes it a program.
function(add_fuzzer name)
  if(STEADYLIGHT_FUZZ)
    add_executable(${name}_fuzz ${name}_fuzz.cpp)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzz OBJECT ${name}_fuzz.cpp)
    target_compile_options(${name}_fuzz PRIVATE -O0)
  endif()
  target_include_directories(${name}_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
