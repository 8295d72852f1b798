add_executable(time_api cairo_list.cpp time_api.cpp)
target_include_directories(time_api PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(time_api PRIVATE steadylight_app PkgConfig::baseline)
add_dependencies(benchmarks time_api)
