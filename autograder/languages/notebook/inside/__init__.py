"""A notebook behind the wall. Besides the standard library, this needs IPython."""
