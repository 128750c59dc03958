"""The zip for students: what they start from, and a self-check that holds no secret."""
