"""Whether an area is sealed, and where it is not."""
