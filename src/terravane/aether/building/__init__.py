"""Adding an Aether to a played world, and refilling one."""
