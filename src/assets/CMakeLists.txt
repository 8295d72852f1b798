layer_needs(assets STATIC libdeflate>=1.14 libpng>=1.6 libturbojpeg>=2.1 libwebp>=1.2 libzstd>=1.5)

# HarfBuzz, ICU, fontconfig and astcenc are loaded on first use.
layer_needs(assets HEADERS harfbuzz>=6.0 icu-uc>=72 fontconfig>=2.14)
layer_needs_header(assets astcenc.h)
find_package(astcenc REQUIRED GLOBAL)
set_source_files_properties(image/astc.cpp TARGET_DIRECTORY steadylight_assets PROPERTIES
  COMPILE_DEFINITIONS "STEADYLIGHT_ASTCENC_SONAME=\"$<TARGET_SONAME_FILE_NAME:astcenc::astcenc>\"")
