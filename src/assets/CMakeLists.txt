# HarfBuzz loads libpng anyway. The other codecs are static, which costs nothing at start.
pkg_check_modules(assets_shared REQUIRED IMPORTED_TARGET harfbuzz libpng)
target_link_libraries(steadylight_assets PRIVATE PkgConfig::assets_shared
  -l:libdeflate.a -l:libturbojpeg.a -l:libwebp.a -l:libzstd.a)

# ICU, fontconfig and astcenc are loaded on first use, so the build needs only their headers.
pkg_check_modules(assets_on_demand REQUIRED icu-uc fontconfig)
target_include_directories(steadylight_assets SYSTEM PRIVATE ${assets_on_demand_INCLUDE_DIRS})
find_package(astcenc REQUIRED GLOBAL)
set_source_files_properties(image/astc.cpp TARGET_DIRECTORY steadylight_assets PROPERTIES
  COMPILE_DEFINITIONS "STEADYLIGHT_ASTCENC_SONAME=\"$<TARGET_SONAME_FILE_NAME:astcenc::astcenc>\"")
