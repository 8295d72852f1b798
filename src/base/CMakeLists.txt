find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
target_link_libraries(steadylight_base PUBLIC fmt::fmt tl::expected Threads::Threads)
