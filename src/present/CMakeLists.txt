layer_needs(present STATIC libdrm>=2.4.114)

if(STEADYLIGHT_WINDOW)
  # It is loaded by the window's own process.
  layer_needs(present HEADERS sdl2>=2.26)
else()
  leave_out(present window/ window/absent.cpp)
endif()
