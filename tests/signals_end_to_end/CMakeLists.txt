set(run /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/signals_on_screen.py ${program})
add_test(NAME signals_end_to_end COMMAND ${run} VirtualClock RealTime)
add_vm_test(signals_vcan vkms ${run} Vcan)
