use_highway(steadylight_render)

# EGL, GLES and GBM are loaded on first use, so only their headers are needed here.
pkg_check_modules(gpu REQUIRED egl glesv2 gbm libdrm)
target_include_directories(steadylight_render SYSTEM PRIVATE ${gpu_INCLUDE_DIRS})
target_include_directories(steadylight_render PRIVATE ${PROJECT_BINARY_DIR}/generated)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

# join_shader(FILE PART...) joins files of gles/shaders into FILE, and sets `text` to the result.
function(join_shader file)
  set(text "")
  foreach(part common.glsl ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS gles/shaders/${part})
    file(READ gles/shaders/${part} content)
    string(APPEND text "${content}")
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}" @ONLY)
  return(PROPAGATE text)
endfunction()

# add_program(NAME VERTEX FRAGMENT_PART...) embeds the program, and has the build check it.
function(add_program name vertex)
  join_shader(${name}.vert ${vertex})
  string(APPEND programs "{\"${name}\", R\"(${text})\",\n")
  join_shader(${name}.frag ${ARGN})
  string(APPEND programs "R\"(${text})\"},\n")
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${stem}.checked
    COMMAND ${GLSLANG_VALIDATOR} --quiet -l ${stem}.vert ${stem}.frag
    COMMAND ${CMAKE_COMMAND} -E touch ${stem}.checked
    DEPENDS ${stem}.vert ${stem}.frag VERBATIM)
  list(APPEND checks ${stem}.checked)
  return(PROPAGATE programs checks)
endfunction()

# In the order of ProgramId.
add_program(paint quad.vert paints.glsl quad.frag)
add_program(blend quad.vert paints.glsl blend_modes.glsl quad.frag)
add_program(filter filter.vert filter.frag)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/render/gles/programs.inc
     CONTENT "${programs}" @ONLY)
add_custom_target(check_shaders DEPENDS ${checks})
add_dependencies(steadylight_render check_shaders)
