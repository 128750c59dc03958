"""For those who write assignments: a first draft, the audit, the schema of the spec, and handouts."""
