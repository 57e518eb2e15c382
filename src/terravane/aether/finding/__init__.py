"""Where the Aether is: in a file, or from a seed."""
