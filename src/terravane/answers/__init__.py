"""What a player is told: one module for each task. Doors lay it out and add no words."""
