"""Skills as Agent Skills folders: reading, listing, filling in and saving them."""
