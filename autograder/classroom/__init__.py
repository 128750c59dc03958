"""A whole class: from a learning platform's download to the gradebook."""
