layer_needs(scene SHARED simdjson>=3.0)
