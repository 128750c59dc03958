"""The Codabench bundle: `pack` makes it here, and `ingest` and `score` are its two programs there."""
