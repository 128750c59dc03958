"""What runs behind the wall, beside the reference."""
