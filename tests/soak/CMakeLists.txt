add_suite(soak steadylight_app)
add_dependencies(soak_test steadylight)
