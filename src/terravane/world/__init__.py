"""A world in memory: its tiles, records, areas and places."""
