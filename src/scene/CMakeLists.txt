find_package(simdjson REQUIRED)
target_link_libraries(steadylight_scene PRIVATE simdjson::simdjson)
