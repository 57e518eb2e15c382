"""The steps that build the single-file app."""
