"""One file or folder for each outside system: what comes from it, and what goes to it."""
