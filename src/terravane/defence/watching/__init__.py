"""What happened between two saves of a world."""
