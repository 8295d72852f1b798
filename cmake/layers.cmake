# add_layer(NAME [USES layer...]) makes the library steadylight_NAME from src/NAME. That folder's
# CMakeLists.txt adds the outside libraries that it needs.
function(add_layer name)
  cmake_parse_arguments(layer "" "" USES ${ARGN})
  set(target steadylight_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT sources)
    add_library(${target} INTERFACE)
    return()
  endif()
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC include PRIVATE src)
  if(NOT name STREQUAL base)
    list(APPEND layer_USES base)
  endif()
  foreach(used IN LISTS layer_USES)
    target_link_libraries(${target} PUBLIC steadylight_${used})
  endforeach()
  list(JOIN layer_USES "," used)
  set_property(GLOBAL APPEND PROPERTY steadylight_layer_order "${name}:${used}")
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${name}/CMakeLists.txt)
    add_subdirectory(src/${name})
  endif()
endfunction()

# Fails the build on an include that points to a folder which its own does not use.
function(check_layer_order)
  get_property(order GLOBAL PROPERTY steadylight_layer_order)
  list(JOIN order "/" order)
  add_custom_target(layer_order ALL
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DORDER=${order}
            -P ${PROJECT_SOURCE_DIR}/cmake/check_layer_order.cmake
    VERBATIM)
endfunction()
