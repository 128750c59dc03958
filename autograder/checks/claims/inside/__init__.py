"""What claims need behind the wall."""
