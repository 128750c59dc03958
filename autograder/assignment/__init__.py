"""What an instructor writes: the spec, its plugins, and the role of each file in the folder."""
