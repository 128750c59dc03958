"""Looking for copied work."""
