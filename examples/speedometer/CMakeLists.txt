add_library(speedometer_logic STATIC speedometer.cpp)
target_link_libraries(speedometer_logic PUBLIC steadylight_app)
target_compile_definitions(speedometer_logic PUBLIC SPEEDOMETER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(speedometer main.cpp)
target_link_libraries(speedometer PRIVATE speedometer_logic)

find_package(GTest REQUIRED)
add_executable(speedometer_test speedometer_test.cpp)
target_link_libraries(speedometer_test PRIVATE speedometer_logic GTest::gtest_main)
add_test(NAME speedometer COMMAND speedometer_test)
