"""Keeping the infection out: where it can get in, and barriers against it."""
