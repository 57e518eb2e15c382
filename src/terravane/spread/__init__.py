"""What the infection does after the V: its simulation, its leaks, and barriers against it."""
