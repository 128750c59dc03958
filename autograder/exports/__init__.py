"""An assignment packed for somewhere else: a student's computer, Gradescope or Codabench."""
