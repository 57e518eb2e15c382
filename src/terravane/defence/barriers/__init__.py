"""Planning a barrier, and building it."""
