"""A route of shafts from which a Clentaminator cleans a world."""
