"""The app: one call that does its work, and the hosts that carry it."""
