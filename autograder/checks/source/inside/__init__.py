"""Reads a submission's Python: `scopes` says where names are bound, `meanings` what they are, `uses` what is used."""
