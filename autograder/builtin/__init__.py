"""What ships with the grader. Each module here is a plugin, which uses the same hooks as any other."""
