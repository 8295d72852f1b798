add_suite(present steadylight_present)
pkg_check_modules(libdrm REQUIRED IMPORTED_TARGET libdrm)
target_link_libraries(present_test PRIVATE PkgConfig::libdrm)
add_dependencies(present_test steadylight)

foreach(gpu vkms virtio bochs)
  add_vm_test(present_${gpu} ${gpu} $<TARGET_FILE:present_test> --gtest_filter=*Kernel*)
endforeach()
