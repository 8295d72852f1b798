add_suite(assets steadylight_assets)
add_fuzzer(image steadylight_assets)
add_fuzzer(paragraph steadylight_assets)
