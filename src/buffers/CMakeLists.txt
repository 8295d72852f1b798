find_package(simdjson REQUIRED)
target_link_libraries(steadylight_buffers PRIVATE simdjson::simdjson)
