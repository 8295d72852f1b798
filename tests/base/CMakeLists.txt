add_suite(base steadylight_base)
