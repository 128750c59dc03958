"""The parts of these checks that run behind the wall."""
