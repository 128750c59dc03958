"""What needs only the standard library."""
