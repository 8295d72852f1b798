# command_for(VARIABLE TARGET) sets it to a path by which a test can start that program. In a cross
# build, that is a script which runs it under the emulator.
function(command_for variable target)
  set(path $<TARGET_FILE:${target}>)
  if(CMAKE_CROSSCOMPILING)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    set(script "#!/bin/sh\nexec '${emulator}' '${path}' \"$@\"\n")
    set(path ${CMAKE_CURRENT_BINARY_DIR}/emulated/${target})
    file(GENERATE OUTPUT ${path} CONTENT "${script}"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endif()
  set(${variable} ${path} PARENT_SCOPE)
endfunction()
