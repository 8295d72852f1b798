add_executable(pacing pacing.cpp options.cpp)
target_link_libraries(pacing PRIVATE steadylight_present)
