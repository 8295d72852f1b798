pkg_check_modules(libdrm REQUIRED IMPORTED_TARGET libdrm)
target_link_libraries(steadylight_present PRIVATE PkgConfig::libdrm)

# SDL is loaded by the window's own process, so only its headers are needed.
pkg_check_modules(sdl2 REQUIRED sdl2)
target_include_directories(steadylight_present SYSTEM PRIVATE ${sdl2_INCLUDE_DIRS})
