find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(steadylight_design PRIVATE simdjson::simdjson ZLIB::ZLIB PkgConfig::zstd)
