"""What a player is shown: one module for each task. Doors draw it and add nothing."""
