layer_needs(design SHARED simdjson>=3.0 zlib>=1.2 libzstd>=1.5)
layer_needs_header(design protozero/pbf_reader.hpp)
