add_suite(flex steadylight_scene)

# `ninja flex_chromium` compares random trees with Chromium, which must be on PATH.
add_executable(flex_chromium_test EXCLUDE_FROM_ALL chromium/chromium_test.cpp sample_tree.cpp)
target_link_libraries(flex_chromium_test PRIVATE test_support steadylight_scene)
add_custom_target(flex_chromium COMMAND flex_chromium_test USES_TERMINAL)
