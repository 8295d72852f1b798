layer_needs(cli HEADERS CLI11>=2.1)
layer_needs(cli SHARED simdjson>=3.0)
target_compile_definitions(steadylight_cli PRIVATE STEADYLIGHT_VERSION="${PROJECT_VERSION}")
target_include_directories(steadylight_cli INTERFACE ${PROJECT_SOURCE_DIR}/src)
set_source_files_properties(demo_command.cpp TARGET_DIRECTORY steadylight_cli
  PROPERTIES COMPILE_DEFINITIONS STEADYLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
