# The renderer, built for AArch64 and run under qemu-user, must draw the bytes that it draws here.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()

set(program_sources ${CMAKE_CURRENT_SOURCE_DIR}/digests.cpp
                    ${PROJECT_SOURCE_DIR}/tests/render/random_list.cpp)
add_executable(digests ${program_sources})
target_include_directories(digests PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(digests PRIVATE steadylight_render)

set(sources ${program_sources} base/check.cpp base/log.cpp)
# render is first, since its kernels must be the first to include Highway.
foreach(layer render geometry displaylist)
  get_target_property(layer_sources steadylight_${layer} SOURCES)
  list(APPEND sources ${layer_sources})
endforeach()
list(FILTER sources EXCLUDE REGEX "/render/(gles/|renderer)")
list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" all_sources ${sources})
file(CONFIGURE OUTPUT all_sources.cpp CONTENT "${all_sources}")

add_custom_command(OUTPUT digests_aarch64
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} aarch64-linux-gnu-g++ -std=c++20 -O2 -DFMT_HEADER_ONLY
          ${STEADYLIGHT_NEON_FLAG}
          "$<TARGET_PROPERTY:steadylight_base,COMPILE_OPTIONS>"
          "-D$<JOIN:$<TARGET_PROPERTY:steadylight_geometry,COMPILE_DEFINITIONS>,;-D>"
          -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests
          -MD -MT ${CMAKE_CURRENT_BINARY_DIR}/digests_aarch64 -MF all_sources.d -c all_sources.cpp
  COMMAND aarch64-linux-gnu-g++ -static all_sources.o -o digests_aarch64
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/all_sources.cpp
  DEPFILE all_sources.d
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(digests_for_neon ALL DEPENDS digests_aarch64)

add_test(NAME neon COMMAND sh -c
  "./digests > here.txt && qemu-aarch64 digests_aarch64 > neon.txt && diff here.txt neon.txt")
