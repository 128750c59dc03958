"""Files as people write them: YAML, CSV and numbers. Nothing here knows about grading."""
