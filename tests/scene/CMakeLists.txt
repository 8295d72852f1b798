add_suite(scene steadylight_scene steadylight_render)
add_dependencies(scene_test steadylight)
add_fuzzer(customization steadylight_scene)

add_test(NAME fidelity COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fidelity.sh ${program})
set_tests_properties(fidelity PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
