use_highway(render cpu/kernels.cpp)

if(STEADYLIGHT_GLES)
  add_subdirectory(gles)
else()
  leave_out(render "gles/" gles/absent.cpp)
endif()
