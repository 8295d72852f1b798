find_package(simdjson REQUIRED)
add_suite(signals steadylight_signals simdjson::simdjson)
add_dependencies(signals_test steadylight)
add_test(NAME signals_canmatrix
  COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/against_canmatrix.py ${program})
foreach(parser dbc expression replay socket)
  add_fuzzer(${parser} steadylight_signals)
endforeach()
