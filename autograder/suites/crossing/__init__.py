"""How objects cross the wall, in both directions. The student's process is sent this code, so it is stdlib only."""
