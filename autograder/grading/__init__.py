"""An assignment and a submission into a result: run what is not cached, score it, and diagnose it."""
