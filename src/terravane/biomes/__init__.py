"""Biomes: converting tiles and what grows on them, housing, pylons and the Dryad."""
