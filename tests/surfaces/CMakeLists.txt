add_suite(surfaces steadylight_app)
add_dependencies(surfaces_test steadylight car_3d)
target_compile_definitions(surfaces_test PRIVATE CAR_EXAMPLE="$<TARGET_FILE:car_3d>")
add_vm_test(surfaces vkms $<TARGET_FILE:surfaces_test> --gtest_filter=SurfaceKernel.*)
