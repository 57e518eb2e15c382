"""The .wld format: bytes to World and back."""
