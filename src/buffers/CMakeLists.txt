layer_needs(buffers SHARED simdjson>=3.0)
