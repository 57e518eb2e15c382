"""The Hardmode V: where it will land, and carrying it out."""
