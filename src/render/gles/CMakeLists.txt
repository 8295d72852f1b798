# They are loaded on first use.
layer_needs(render HEADERS egl>=1.5 glesv2 gbm libdrm>=2.4.114)
target_include_directories(steadylight_render PRIVATE ${PROJECT_BINARY_DIR}/generated)

# join_glsl_files(FILE PART...) joins files of shaders/ into FILE, and sets `text` to the result.
function(join_glsl_files file)
  set(text "")
  foreach(part common.glsl ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${part})
    file(READ shaders/${part} content)
    string(APPEND text "${content}")
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}" @ONLY)
  return(PROPAGATE text)
endfunction()

# add_glsl_program(NAME VERTEX FRAGMENT_PART...) embeds the program, and has a build with
# tests check it.
function(add_glsl_program name vertex)
  join_glsl_files(${name}.vert ${vertex})
  string(APPEND programs "{\"${name}\", R\"(${text})\",\n")
  join_glsl_files(${name}.frag ${ARGN})
  string(APPEND programs "R\"(${text})\"},\n")
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${stem}.checked
    COMMAND glslangValidator --quiet -l ${stem}.vert ${stem}.frag
    COMMAND ${CMAKE_COMMAND} -E touch ${stem}.checked
    DEPENDS ${stem}.vert ${stem}.frag VERBATIM)
  list(APPEND checks ${stem}.checked)
  return(PROPAGATE programs checks)
endfunction()

# In the order of ProgramId.
add_glsl_program(paint quad.vert paints.glsl quad.frag)
add_glsl_program(blend quad.vert paints.glsl blend_modes.glsl quad.frag)
add_glsl_program(filter filter.vert filter.frag)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/render/gles/programs.inc
     CONTENT "${programs}" @ONLY)

if(STEADYLIGHT_TESTS)
  add_custom_target(check_shaders DEPENDS ${checks})
  add_dependencies(steadylight_render check_shaders)
endif()
