use_highway(geometry rasterizer.cpp)
