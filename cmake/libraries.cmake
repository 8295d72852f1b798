# layer_needs(LAYER HOW MODULE...) gives a layer outside libraries, by their pkg-config names, each
# with its least version: libzstd>=1.5. HOW is one of:
#   HEADERS  not linked: it has only headers, or is loaded on first use
#   SHARED   linked
#   STATIC   linked in, which costs nothing at start, unless STEADYLIGHT_STATIC_LIBRARIES is off
# They are linked by plain flags, so the installed targets and the .pc file can repeat them.
function(layer_needs layer how)
  set(target steadylight_${layer})
  foreach(module IN LISTS ARGN)
    string(REGEX REPLACE ">=.*" "" found "steadylight_${module}")
    pkg_check_modules(${found} REQUIRED ${module})
    target_include_directories(${target} SYSTEM PRIVATE ${${found}_INCLUDE_DIRS})
    if(how STREQUAL HEADERS)
      continue()
    endif()
    set(defines ${${found}_CFLAGS_OTHER})
    list(FILTER defines INCLUDE REGEX "^-D")
    target_compile_definitions(${target} PRIVATE ${defines})
    target_link_directories(${target} PUBLIC "$<BUILD_INTERFACE:${${found}_LIBRARY_DIRS}>")

    set(libraries ${${found}_LIBRARIES})
    if(how STREQUAL STATIC AND STEADYLIGHT_STATIC_LIBRARIES)
      set(libraries ${${found}_STATIC_LIBRARIES})
      list(REMOVE_ITEM libraries pthread)
      list(TRANSFORM libraries REPLACE "(.+)" ":lib\\1.a")
      list(TRANSFORM libraries REPLACE ":libm.a" m) # It is part of glibc.
    endif()
    list(TRANSFORM libraries PREPEND -l)
    target_link_libraries(${target} PRIVATE ${libraries})
    set_property(GLOBAL APPEND PROPERTY steadylight_link_flags ${libraries})
  endforeach()
endfunction()

# layer_needs_header(LAYER HEADER) is for a library of headers that has no pkg-config file.
function(layer_needs_header layer header)
  string(MAKE_C_IDENTIFIER "STEADYLIGHT_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  target_include_directories(steadylight_${layer} SYSTEM PRIVATE ${${folder}})
endfunction()

# leave_out(LAYER REGEX STAND_IN) swaps the matching sources for one that says they are absent.
function(leave_out layer regex stand_in)
  get_target_property(sources steadylight_${layer} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/src/${layer}/${regex}")
  set_property(TARGET steadylight_${layer} PROPERTY SOURCES ${sources})
  target_sources(steadylight_${layer} PRIVATE ${stand_in})
endfunction()
