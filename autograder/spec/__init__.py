"""What instructors write: assignments, their plugins, and the course's settings."""
