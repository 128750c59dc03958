"""For those who write assignments: a first draft, the audit, and the schema of the spec."""
