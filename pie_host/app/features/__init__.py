"""Each module here holds one `Feature`, which the host finds by itself."""
