pkg_check_modules(car_gl REQUIRED IMPORTED_TARGET egl glesv2)
add_executable(car_3d main.cpp car.cpp)
target_link_libraries(car_3d PRIVATE steadylight_app PkgConfig::car_gl)
