add_suite(truth steadylight_app)
add_dependencies(truth_test steadylight)
add_fuzzer(safe_screen steadylight_guard)
