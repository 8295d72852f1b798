if(CMAKE_CROSSCOMPILING) # The sysroot has no Mesa driver.
  return()
endif()

pkg_check_modules(gles REQUIRED IMPORTED_TARGET glesv2)
add_suite(gles steadylight_render steadylight_scene PkgConfig::gles)
target_sources(gles_test PRIVATE ../render/random_list.cpp)
target_include_directories(gles_test PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_compile_definitions(gles_test PRIVATE SCENE_DIR="${PROJECT_SOURCE_DIR}/bench/scene")

add_test(NAME fidelity_gles COMMAND ${PROJECT_SOURCE_DIR}/tests/scene/fidelity.sh
         ${program} -- --renderer gles)
set_tests_properties(fidelity_gles PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
