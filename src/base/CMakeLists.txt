# The public headers include these, so packaging/ names them too.
find_package(fmt 9.1 REQUIRED)
find_package(tl-expected REQUIRED)
target_link_libraries(steadylight_base PUBLIC fmt::fmt tl::expected Threads::Threads)
target_compile_features(steadylight_base PUBLIC cxx_std_20)
