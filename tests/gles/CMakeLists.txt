pkg_check_modules(gles REQUIRED IMPORTED_TARGET egl glesv2)
add_suite(gles steadylight_render PkgConfig::gles)
target_sources(gles_test PRIVATE ../render/random_list.cpp)
