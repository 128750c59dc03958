"""A result, or a class, for its readers: who sees what, and the renderers of `templates/`."""
