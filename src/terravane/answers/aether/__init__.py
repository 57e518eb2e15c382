"""The Aether: where it is, where it can be, and adding one."""
