"""Each side's use of the other's objects. The student's process is sent this code: standard library only."""
