add_executable(time_api cairo_list.cpp time_api.cpp)
target_include_directories(time_api PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(time_api PRIVATE steadylight_app PkgConfig::baseline)
add_dependencies(benchmarks time_api)

if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME bench_wide COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/main.py
           ${PROJECT_BINARY_DIR} icons-scaled blend-screen theme-50)
endif()
