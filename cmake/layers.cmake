# add_layer(NAME [USES layer...]) makes the library steadylight::NAME from src/NAME. That folder's
# CMakeLists.txt adds the outside libraries that it needs.
function(add_layer name)
  cmake_parse_arguments(layer "" "" USES ${ARGN})
  set(target steadylight_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(/main|absent)\\.cpp$")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PRIVATE src
                             PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  add_library(steadylight::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES SYSTEM ON EXCLUDE_FROM_ALL ON)
  endif()
  if(NOT name STREQUAL base)
    list(APPEND layer_USES base)
  endif()
  foreach(used IN LISTS layer_USES)
    target_link_libraries(${target} PUBLIC steadylight_${used})
  endforeach()
  set_property(GLOBAL APPEND PROPERTY steadylight_layers ${name})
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
