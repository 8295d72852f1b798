find_package(tomlplusplus REQUIRED)
pkg_check_modules(evdev REQUIRED libevdev)
target_include_directories(steadylight_app SYSTEM PRIVATE ${evdev_INCLUDE_DIRS})
# Static, so that a start does not pay for loading it.
target_link_libraries(steadylight_app PRIVATE tomlplusplus::tomlplusplus :libevdev.a)
