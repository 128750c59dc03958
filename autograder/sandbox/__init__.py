"""The wall: confine, fork, execute and limit. It reports facts, never grades, and knows no language."""
