"""Positions and areas as people type them."""
