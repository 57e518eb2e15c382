"""Worlds on disk: finding them, writing them safely, copies and backups."""
