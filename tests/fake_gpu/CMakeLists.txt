if(CMAKE_CROSSCOMPILING) # It lies over Mesa, which the sysroot lacks.
  return()
endif()

pkg_check_modules(real_gpu REQUIRED IMPORTED_TARGET egl glesv2 libdrm)
add_library(fake_gpu SHARED driver/buffers.cpp driver/driver.cpp)
target_compile_options(fake_gpu PRIVATE -O0)
target_link_libraries(fake_gpu PRIVATE PkgConfig::real_gpu)

add_suite(fake_gpu fake_gpu steadylight_app PkgConfig::real_gpu)
target_sources(fake_gpu_test PRIVATE ../present/fake_drm.cpp ../present/fake_drm_calls.cpp)
target_link_options(fake_gpu_test PRIVATE LINKER:--no-as-needed,--wrap=mmap)
add_vm_test(fake_gpu vkms $<TARGET_FILE:fake_gpu_test> --gtest_filter=*SyncFile*)
