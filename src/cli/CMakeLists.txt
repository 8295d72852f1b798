find_package(CLI11 REQUIRED)
target_link_libraries(steadylight_cli PRIVATE CLI11::CLI11)
target_compile_definitions(steadylight_cli PRIVATE STEADYLIGHT_VERSION="${PROJECT_VERSION}")
target_include_directories(steadylight_cli INTERFACE ${PROJECT_SOURCE_DIR}/src)
set_source_files_properties(demo_command.cpp TARGET_DIRECTORY steadylight_cli
  PROPERTIES COMPILE_DEFINITIONS STEADYLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
find_package(simdjson REQUIRED)
target_link_libraries(steadylight_cli PRIVATE simdjson::simdjson)
