"""Worlds on disk: finding them, writing them safely, backups and sidecars."""
