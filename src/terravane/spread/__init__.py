"""The spread's rules, and their simulation over the days."""
