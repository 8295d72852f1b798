use_highway(geometry)
