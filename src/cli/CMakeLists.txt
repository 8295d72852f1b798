layer_needs(cli HEADERS CLI11>=2.1)
layer_needs(cli SHARED simdjson>=3.0)
target_compile_definitions(steadylight_cli PRIVATE STEADYLIGHT_VERSION="${PROJECT_VERSION}")
