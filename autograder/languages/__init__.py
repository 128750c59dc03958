"""What to build, how to start it, what it may read and what its errors mean; and the stage that prepares it once."""
