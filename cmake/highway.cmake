# Highway's NEON code asks for the crypto extension. We call none of it, so any ARMv8-A core will do.
set(STEADYLIGHT_NEON_FLAG -march=armv8-a+crypto)

# use_highway(LAYER SOURCE...) gives it Highway's headers and our least instruction set. Each SOURCE
# includes itself once per instruction set. libhwy.so is not linked, since loading it costs
# milliseconds; src/geometry/instruction_set.cpp picks the target.
function(use_highway layer)
  foreach(source IN LISTS ARGN)
    set_source_files_properties(${CMAKE_CURRENT_SOURCE_DIR}/${source} TARGET_DIRECTORY
                                steadylight_${layer} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
  set(target steadylight_${layer})
  layer_needs(${layer} HEADERS libhwy>=1.0.3)
  target_compile_definitions(${target} PRIVATE HWY_DISABLE_PCLMUL_AES NDEBUG
    "HWY_DISABLED_TARGETS=~(HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON)")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(${target} PRIVATE -march=x86-64-v2)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    target_compile_options(${target} PRIVATE ${STEADYLIGHT_NEON_FLAG})
  endif()
endfunction()
