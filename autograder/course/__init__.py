"""A course over its term: `course.yaml`, the roster, marks, policies, the store and the gradebook."""
