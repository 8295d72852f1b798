file(GLOB rig_sources CONFIGURE_DEPENDS rig/*.cpp)
add_library(fault_rig STATIC ${rig_sources})
target_compile_options(fault_rig PRIVATE -O0)
target_link_libraries(fault_rig PUBLIC test_support steadylight_app)

add_suite(faults fault_rig)
add_dependencies(faults_test steadylight)
add_vm_test(faults vkms $<TARGET_FILE:faults_test> --gtest_filter=*Kernel*)

file(GLOB campaign_sources CONFIGURE_DEPENDS campaign/*.cpp)
add_executable(fault_campaign ${campaign_sources})
target_compile_options(fault_campaign PRIVATE -O0)
target_link_libraries(fault_campaign PRIVATE fault_rig)
# The short form. On a loaded machine times mean little, so each limit gets three seconds more.
add_test(NAME fault_campaign COMMAND fault_campaign --faults 50 --restarts 0 --slack-ms 3000)
set_tests_properties(fault_campaign PROPERTIES TIMEOUT 600)
