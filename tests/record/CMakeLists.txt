add_suite(record steadylight_app)
add_dependencies(record_test steadylight)
add_fuzzer(fault_record steadylight_app)
