layer_needs(app HEADERS tomlplusplus>=3.3)
layer_needs(app STATIC libevdev>=1.13)

if(STEADYLIGHT_GSTREAMER)
  # It is loaded by the camera's own process.
  layer_needs(app HEADERS gstreamer-1.0>=1.22)
  set_source_files_properties(camera/gstreamer_feed.cpp TARGET_DIRECTORY steadylight_app PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON)
else()
  leave_out(app camera/gstreamer camera/gstreamer_absent.cpp)
endif()

layer_needs_header(app protozero/pbf_builder.hpp)
set_source_files_properties(record/write_record.cpp TARGET_DIRECTORY steadylight_app PROPERTIES
                            COMPILE_DEFINITIONS STEADYLIGHT_VERSION="${PROJECT_VERSION}")
