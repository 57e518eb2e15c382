"""What every edit shares, and the plain ones: purifying, freezing, setting tiles."""
