pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
add_suite(render steadylight_render PkgConfig::cairo)
