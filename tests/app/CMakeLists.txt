add_suite(app steadylight_app)
add_dependencies(app_test steadylight)
add_fuzzer(app_toml steadylight_app)
