"""What runs behind the wall for languages that are built and started by commands."""
