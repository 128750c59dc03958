"""`source`: rules about how code is written. `inside/` reads it, behind the wall, where none of it is run."""
