layer_needs(design SHARED simdjson>=3.0)
layer_needs(design STATIC zlib>=1.2 libzstd>=1.5)
layer_needs_header(design protozero/pbf_reader.hpp)
