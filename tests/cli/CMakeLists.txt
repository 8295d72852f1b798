add_suite(cli steadylight_cli)
add_dependencies(cli_test steadylight)
