"""What to do before the Wall of Flesh."""
