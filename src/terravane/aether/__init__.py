"""The Aether: where it can be, where it is, and building one."""
