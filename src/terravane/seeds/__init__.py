"""Seeds: reading them as people paste them, and replaying what the game makes of them."""
