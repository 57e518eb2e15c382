"""Searching all seeds for those that meet a player's wishes. It lies above the two mechanics."""
