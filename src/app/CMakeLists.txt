find_package(tomlplusplus REQUIRED)
pkg_check_modules(evdev REQUIRED libevdev)
target_include_directories(steadylight_app SYSTEM PRIVATE ${evdev_INCLUDE_DIRS})
# Static, so that a start does not pay for loading it.
target_link_libraries(steadylight_app PRIVATE tomlplusplus::tomlplusplus :libevdev.a)

# GStreamer is loaded by the camera's own process, so only its headers are needed.
pkg_check_modules(gstreamer REQUIRED gstreamer-1.0)
set_source_files_properties(camera/gstreamer_feed.cpp TARGET_DIRECTORY steadylight_app PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(steadylight_app SYSTEM PRIVATE ${gstreamer_INCLUDE_DIRS})
